#include "pages/routes.h"

extern const Route own_account_routes[];
extern const Route set_password_routes[];
extern const Route sign_in_routes[];
extern const Route action_menu_routes[];
extern const Route change_routes[];
extern const Route commit_routes[];
extern const Route connect_routes[];
extern const Route delete_routes[];
extern const Route retry_routes[];
extern const Route terminate_routes[];
extern const Route alert_channel_routes[];
extern const Route alert_list_routes[];
extern const Route alert_rule_routes[];
extern const Route alert_tab_routes[];
extern const Route audit_log_routes[];
extern const Route billing_charges_routes[];
extern const Route billing_credit_routes[];
extern const Route billing_ledger_routes[];
extern const Route usage_routes[];
extern const Route catalog_entry_routes[];
extern const Route catalog_file_routes[];
extern const Route catalog_import_routes[];
extern const Route catalog_list_routes[];
extern const Route activity_routes[];
extern const Route activity_cancel_routes[];
extern const Route activity_give_up_routes[];
extern const Route details_tab_routes[];
extern const Route logs_tab_routes[];
extern const Route monitoring_tab_routes[];
extern const Route overview_tab_routes[];
extern const Route snapshot_routes[];
extern const Route volumes_tab_routes[];
extern const Route cluster_list_routes[];
extern const Route partition_card_routes[];
extern const Route configure_routes[];
extern const Route configuration_history_routes[];
extern const Route partition_routes[];
extern const Route container_routes[];
extern const Route create_form_routes[];
extern const Route home_routes[];
extern const Route job_page_routes[];
extern const Route jobs_tab_routes[];
extern const Route machine_details_routes[];
extern const Route machine_key_routes[];
extern const Route machine_list_routes[];
extern const Route machine_manage_routes[];
extern const Route machine_register_routes[];
extern const Route machine_action_routes[];
extern const Route manual_routes[];
extern const Route member_access_routes[];
extern const Route member_form_routes[];
extern const Route member_group_routes[];
extern const Route member_import_routes[];
extern const Route member_list_routes[];
extern const Route address_routes[];
extern const Route network_group_routes[];
extern const Route network_tab_routes[];
extern const Route node_action_routes[];
extern const Route node_drawer_routes[];
extern const Route nodes_tab_routes[];
extern const Route people_action_routes[];
extern const Route people_list_routes[];
extern const Route single_sign_on_routes[];
extern const Route private_cluster_dialog_routes[];
extern const Route private_cluster_list_routes[];
extern const Route project_list_routes[];
extern const Route project_settings_routes[];
extern const Route security_group_routes[];
extern const Route security_group_list_routes[];
extern const Route security_rule_routes[];
extern const Route ssh_key_add_routes[];
extern const Route ssh_key_delete_routes[];
extern const Route ssh_key_list_routes[];
extern const Route volume_dialog_routes[];
extern const Route volume_list_routes[];

// clang-format off
const Route *const page_tables[] = {
    own_account_routes,
    set_password_routes,
    sign_in_routes,

    action_menu_routes,
    change_routes,
    commit_routes,
    connect_routes,
    delete_routes,
    retry_routes,
    terminate_routes,

    alert_channel_routes,
    alert_list_routes,
    alert_rule_routes,
    alert_tab_routes,

    audit_log_routes,

    billing_charges_routes,
    billing_credit_routes,
    billing_ledger_routes,
    usage_routes,

    catalog_entry_routes,
    catalog_file_routes,
    catalog_import_routes,
    catalog_list_routes,

    activity_routes,
    activity_cancel_routes,
    activity_give_up_routes,
    details_tab_routes,
    logs_tab_routes,
    monitoring_tab_routes,
    overview_tab_routes,
    snapshot_routes,
    volumes_tab_routes,

    cluster_list_routes,

    partition_card_routes,
    configure_routes,
    configuration_history_routes,
    partition_routes,

    container_routes,

    create_form_routes,

    home_routes,
    manual_routes,

    job_page_routes,
    jobs_tab_routes,

    machine_details_routes,
    machine_key_routes,
    machine_list_routes,
    machine_manage_routes,
    machine_register_routes,
    machine_action_routes,

    member_access_routes,
    member_form_routes,
    member_group_routes,
    member_import_routes,
    member_list_routes,

    address_routes,
    network_group_routes,
    network_tab_routes,

    node_action_routes,
    node_drawer_routes,
    nodes_tab_routes,

    people_action_routes,
    people_list_routes,
    single_sign_on_routes,

    private_cluster_dialog_routes,
    private_cluster_list_routes,

    project_list_routes,
    project_settings_routes,

    security_group_routes,
    security_group_list_routes,
    security_rule_routes,

    ssh_key_add_routes,
    ssh_key_delete_routes,
    ssh_key_list_routes,

    volume_dialog_routes,
    volume_list_routes,
    NULL,
};
// clang-format on
