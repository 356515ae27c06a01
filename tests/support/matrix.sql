-- Two projects that have one of everything. All that belongs to the first is named "marked", and what only operators
-- may see is named "restricted". A user's API token and session cookie are both "secret-" and their name.
insert into projects (name) values ('marked'), ('other');
insert into users (name, is_operator) values
    ('marked-viewer', false), ('marked-researcher', false), ('marked-admin', false), ('marked-person', false),
    ('other-admin', false), ('other-person', false), ('operator1', true), ('restricted-person', false);
insert into project_roles (project_id, user_id, role)
    select p.id, u.id, replace(split_part(u.name, '-', 2), 'person', 'viewer')
    from projects p join users u on u.name like p.name || '-%';
insert into api_tokens (token_digest, user_id, name, last_used_at)
    select encode(sha256(('secret-' || name)::bytea), 'hex'), id, 'matrix', now() + '1 day' from users;
insert into api_tokens (token_digest, user_id, name) select 'none', id, 'restricted-token' from users where name = 'operator1';
insert into sessions (token_digest, user_id, csrf_token, expires_at)
    select encode(sha256(('secret-' || name)::bytea), 'hex'), id, 'csrf', now() + '1 day' from users;
insert into group_mappings (group_name, role) values ('restricted-group', 'operator');
insert into sites (name, title, provider) values ('racks', 'Racks', 'pool');
insert into machines (name, site_id, address, port, ssh_user, allow_console_host, created_at)
    select 'restricted-machine', id, '127.0.0.1', 1, 'root', false, now() from sites where name = 'racks';
with work as (insert into operations (kind, title, state, cancellable, created_at)
    values ('clean', 'restricted-work', 'succeeded', false, now()) returning id)
    update machines set work_id = work.id from work;
insert into image_files (image_id, name, size, sha256, added_at) select min(id), 'extra.deb', 0, '', now() from images;
update images set providers = '{pool}', sources = '[{"name": "extra", "url": "file:/srv", "suite": "/", "components": [], "key": null}]'
    where id = (select min(id) from images);

create temporary view owners as
    select p.id as project_id, p.name || '-' as prefix, u.id as user_id, plans.id as plan_id, plans.site_id
    from projects p join users u on u.name = p.name || '-admin', plans where plans.name = 'local-cpu';
insert into ssh_keys (project_id, owner_id, name, public_key, fingerprint)
    select project_id, user_id, prefix || 'key', 'ssh-ed25519 ' || prefix || 'text', prefix || 'print' from owners;
insert into security_groups (project_id, name, description) select project_id, prefix || 'group', prefix || 'text' from owners;
insert into security_rules (group_id, protocol, first_port, last_port, source)
    select id, 'tcp', 80, 80, '192.0.2.0/24' from security_groups join owners using (project_id);
insert into registries (project_id, address, plain_http, changed_at)
    select project_id, prefix || 'registry.example', true, now() from owners;
insert into volumes (site_id, name, kind, owner_id) select site_id, prefix || 'volume', 'sfs', project_id from owners;
insert into volume_grants (project_id, volume_id) select owner_id, id from volumes where owner_id is not null;
insert into private_clusters (project_id, plan_id, name, nodes, hourly_price, created_at)
    select project_id, plan_id, prefix || 'reservation', 1, 0, now() from owners;
insert into ledger (project_id, kind, amount, starts_at, note) select project_id, 'grant', 100, now(), prefix || 'note' from owners;
insert into audit_log (at, project_id, actor, action, subject)
    select now(), project_id, prefix || 'admin', 'cluster.create', prefix || 'subject' from owners
    union all select now(), null, 'operator1', 'user.create', 'restricted-subject';
insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at, ssh_host, ssh_port)
    select project_id, prefix || 'cluster', 'running', plan_id, (select min(id) from images), 1, user_id, now(),
        prefix || 'host', 22 from owners;
insert into cluster_volumes (cluster_id, volume_id, name, mount_path)
    select c.id, v.id, v.name, '/' || v.name from clusters c join volumes v on v.owner_id = c.project_id;
insert into container_images (volume_id, name, source, digest, size_bytes, cached_at)
    select id, prefix || 'container', prefix || 'source', '', 0, now() from volumes join owners on owner_id = project_id;
insert into nodes (cluster_id, name, is_controller, is_login, is_worker)
    select id, prefix || 'node', true, true, true from clusters join owners using (project_id);
insert into operations (project_id, cluster_id, kind, title, state, cancellable, error, created_at)
    select project_id, id, 'firewall', prefix || 'operation', 'failed', true, prefix || 'error', now()
    from clusters join owners using (project_id);
insert into addresses (address, kind, site_id, project_id, reserved, created_at, state, fault)
    select '127.64.0.0'::inet + project_id, 'public', site_id, project_id, true, now(), 'idle', prefix || 'address' from owners;
insert into tasks (cluster_id, node_id, script, inputs, seconds, changes, state, error, created_at, deadline)
    select cluster_id, id, name, '{}', 1, false, 'failed', name || '-error', now(), now() from nodes;
insert into live_jobs (cluster_id, id, name, user_name, partition, state, gpus, submitted_at)
    select id, (700 + id)::text, prefix || 'job', prefix || 'login', 'main', 'RUNNING', 0, now()
    from clusters join owners using (project_id);
insert into unix_ids (id, project_id, name, is_group)
    select 30000 + 2 * project_id + is_group::integer, project_id, prefix || name, is_group
    from owners, (values ('login', false), ('team', true)) kinds (name, is_group);
insert into members (cluster_id, login, uid, home, user_id, was_ready, created_at)
    select c.id, i.name, i.id, '/shared/home/' || i.name, u.id, true, now()
    from clusters c join owners o using (project_id) join unix_ids i using (project_id)
    left join users u on u.name = prefix || 'researcher' where not is_group;
insert into member_groups (cluster_id, name, gid)
    select c.id, i.name, i.id from clusters c join unix_ids i using (project_id) where is_group;
update live_jobs j set uid = m.uid from members m where m.cluster_id = j.cluster_id;
update tasks t set inputs = json_build_object('uid', m.uid::text) from members m where m.cluster_id = t.cluster_id;
insert into slurm_versions (cluster_id, number, base, partitions, summary, state, created_at, applied_at)
    select id, 100 + id, 0, jsonb_build_array(jsonb_build_object('name', prefix || 'partition', 'enabled', true, 'state', 'UP',
        'max_time', 'UNLIMITED', 'default_time', '', 'nodes', 'ALL', 'options', '')), prefix || 'version', 'applied', now(), now()
    from clusters join owners using (project_id);
insert into alert_channels (project_id, name, kind, recipients)
    select project_id, prefix || 'channel', 'mail', array[prefix || 'mail@example.invalid'] from owners;
update alert_rules r set name = prefix || 'rule' from owners o where o.project_id = r.project_id and signal = 'gpu_fault';
insert into alert_attachments (rule_id, cluster_id)
    select r.id, c.id from alert_rules r join clusters c using (project_id) where signal = 'gpu_fault';
insert into alerts (project_id, cluster_id, rule_id, rule, signal, subject, summary, since, fired_at)
    select project_id, cluster_id, r.id, name, signal, prefix || 'node', prefix || 'summary', now(), now()
    from alert_attachments join alert_rules r on r.id = rule_id join owners using (project_id);
insert into alert_silences (rule_id, cluster_id, subject, until)
    select rule_id, cluster_id, subject, now() + interval '1 day' from alerts;
insert into incidents (cluster_id, node_id, gpus, kind, cause, evidence, state, began_at, opened_at, due_at)
    select cluster_id, id, 0, 'hardware', name || '-cause', name || '-evidence', 'asking', now(), now(), null from nodes;

-- What stands for a {parameter}, by the path segment before it: {id} and {job} take the id, and any other the name.
select json_agg(things) from (
    select 'projects' as segment, id, name from projects
    union all select 'people', id, name from users where name like '%-person'
    union all select 'mappings', id, group_name from group_mappings
    union all select 'tokens', id, name from api_tokens where name like 'restricted%'
    union all select 'ssh-keys', id, name from ssh_keys
    union all select 'security-groups', id, name from security_groups
    union all select 'rules', r.id, g.name from security_rules r join security_groups g on g.id = r.group_id
    union all select 'volumes', id, name from volumes where owner_id is not null
    union all select 'private-clusters', id, name from private_clusters
    union all select 'clusters', id, name from clusters
    union all select 'nodes', id, name from nodes
    union all select segment, id, title from operations, unnest('{operations,activity}'::text[]) segment
        where cluster_id is not null
    union all select 'incidents', id, cause from incidents
    union all select 'containers', id, name from container_images
    union all select 'registries', id, address from registries
    union all select 'tasks', id, script from tasks
    union all select 'jobs', id::bigint, name from live_jobs
    union all select 'members', id, login from members
    union all select 'groups', id, name from member_groups
    union all select 'addresses', id, fault from addresses
    union all select 'versions', number, summary from slurm_versions
    union all select 'partitions', number, partitions -> 0 ->> 'name' from slurm_versions
    union all select 'alert-channels', id, name from alert_channels
    union all select 'alert-rules', id, name from alert_rules where name like '%-rule'
    union all select 'alerts', id, summary from alerts
    union all select 'alert-silences', id, subject from alert_silences
    union all select 'machines', id, name from machines
    union all select 'sites', id, name from sites
    union all select 'plans', id, name from plans
    union all select 'image-families', id, name from image_families
    union all select 'images', id, name from images where id = (select min(id) from images)
    union all select 'docs', 0, 'faq'
    union all select 'examples', 0, 'train.py'
    union all select 'files', id, name from image_files
    union all select 'sources', 0, 'extra'
) things;
