-- The versions of conf/catalog.json that this installation has been offered. Each is added once, so a removed one stays
-- away.
create table shipped_images (name text primary key);

insert into shipped_images values
    ('v1-slurm22.05-debian12'), ('v1-slurm23.11-ubuntu24.04'), ('v1-slurm24.11-debian13'), ('v2-slurm24.11-debian13'),
    ('v1-slurm22.05-cuda-debian12'), ('v1-slurm23.11-cuda-ubuntu24.04'), ('v1-slurm24.11-cuda-debian13'),
    ('v1-pytorch2.6-slurm24.11-debian13');

-- The first GPU versions step back, where they are as they were shipped and nobody relies on them.
update images i set opt_in = true,
    notes = 'Superseded: on a server without a GPU driver it installs too little for GPU jobs. Choose a newer version.'
where name in ('v1-slurm22.05-cuda-debian12', 'v1-slurm23.11-cuda-ubuntu24.04', 'v1-slurm24.11-cuda-debian13')
    and md5(array_to_string(packages, ' ')) in ('e53072f75a2cfba209e5fe14a026585b', 'f18caab586f40b1dbc06b490eff20df7')
    and notes like 'Needs % NCCL comes from NVIDIA''s repository or from added .deb files.'
    and untested and worked_on = '{}' and sealed_setup_script is null and retired_at is null
    and not exists (select from image_files where image_id = i.id)
    and not exists (select from clusters where image_id = i.id and status not in ('terminated', 'deleted'));
