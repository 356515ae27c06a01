-- The providers on which a worker has passed its test job with this version. Only such a version is a default.
alter table images add worked_on text[] not null default '{}';

update images i set worked_on = case
    when not untested and name in ('v1-slurm22.05-debian12', 'v1-slurm24.11-debian13', 'v2-slurm24.11-debian13',
        'v1-pytorch2.6-slurm24.11-debian13') then providers
    else array(
        select distinct s.provider from clusters c join plans p on p.id = c.plan_id join sites s on s.id = p.site_id
        where c.image_id = i.id and exists (
            select from nodes n where n.cluster_id = c.id and n.joined_at is not null and n.old_image_id is null)) end;
