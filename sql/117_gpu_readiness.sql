-- GPUs that come late after a boot, are slow to read, or recover without one.

alter table node_readings
    add gpus_read_at timestamptz, -- when the tool last answered or failed in this boot; a slow one lags `read_at`
    add awaits_slurmd boolean not null default false, -- which has not started since the boot
    add cuda_fault text, -- from the node's own check before slurmd
    add gpu_recoveries integer not null default 0; -- holds that have lifted in this boot

update node_readings set gpus_read_at = read_at where gpu_source is not null;

-- The first of the readings in a row that show no fault.
alter table node_holds add sound_since timestamptz;
