alter table machines
    add slurm_uid integer, -- the one that it has, or that its cluster will give it; null is Debian's 64030
    add gpu_direct text;   -- how RDMA devices reach its GPUs' memory; null where that does not apply or is unknown
