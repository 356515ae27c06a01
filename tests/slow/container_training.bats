#!/usr/bin/env bats
# The page for researchers, to its end, with Debian's PyTorch in a registry. The image takes minutes to make.
# shellcheck disable=SC2154 # variables of the support files
load ../support/all
load ../support/manual
load ../support/members
load ../support/registry
load ../support/worker_ssh

export MEMBERS_CLUSTER=demo

setup_file() {
    start_console
    create_cluster demo
    mmdebstrap --quiet --variant=essential --include=python3-torch,python3-numpy trixie - |
        on_node demo login sh -c 'cd /var/tmp && tar --delete --wildcards "./dev/?*" >root.tar'
    # Debian builds PyTorch without libuv.
    on_node demo login sh -ec 'cd /var/tmp && umoci init --layout layout && umoci new --image layout:torch
        umoci raw add-layer --image layout:torch root.tar && rm root.tar
        umoci config --image layout:torch --config.env PYTORCH_VERSION=2.6 --config.env USE_LIBUV=0'
    start_registry demo
    mirror_registry demo nvcr.io
    push_image demo oci:/var/tmp/layout:torch nvidia/pytorch:25.09-py3
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

@test "on a default cluster, a member's two-node launcher trains with PyTorch from a registry" {
    join_as_researcher researcher1
    run type_researchers_commands researcher1 '# On the login node, to train'
    assert_contains "$output" 'Rank 0 of 2 learned [[1.0, 1.0, 1.0, 1.0]]'
    assert_contains "$output" 'Rank 1 of 2 learned [[1.0, 1.0, 1.0, 1.0]]'
    assert_equal "$status" 0
    assert_equal "$(blob_downloads demo nvidia/pytorch)" 2
    refute on_node demo worker-1 python3 -c 'import torch'
}
