-- The cluster `demo` in the project `default`, with an incident in each state and no real node behind it.
insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)
    select p.id, 'demo', 'running', plans.id, (select min(id) from images), 6, u.id, now() - interval '10 days'
    from projects p, plans, users u where (p.name, plans.name, u.name) = ('default', 'local-gpu8', 'admin');
insert into meters (project_id, cluster_id, subject, plan_id, kind, nodes, price, prepaid, starts_at, posted_until, follows, confirmed)
    select project_id, id, name, plan_id, 'on-demand', 6, 0, 0, created_at, created_at, false, true from clusters;
insert into nodes (cluster_id, name, is_worker) select id, 'worker-' || n, true from clusters, generate_series(1, 6) n order by n;
insert into nodes (cluster_id, name, is_controller, is_login)
    select clusters.id, role, role = 'controller', role = 'login' from clusters, unnest('{controller,login}'::text[]) role;
insert into snapshots select id, 'controller', now() + interval '1 hour', now() from clusters;
insert into sites (name, title, provider) values ('racks', 'Racks', 'pool');
insert into machines (name, site_id, address, port, ssh_user, allow_console_host, created_at)
    select 'gpu-17', id, '127.0.0.1', 1, 'root', false, now() from sites where name = 'racks';

create temporary view hours as select n as ago, date_trunc('second', now()) - n * interval '1 hour' as at from generate_series(0, 9) n;
insert into incidents (cluster_id, node_id, gpus, kind, cause, state, note, outcome, began_at, opened_at, drained_at, resolved_at, due_at)
    select n.cluster_id, n.id, 8, kind, cause, state, note, outcome, at, at, at,
        case when outcome is not null then at + interval '30 minutes' end, null
    from (values
        (1, 'worker-1', 'gpu', 'GPU 3 has XID 79: it has fallen off the bus', 'resolved', null, 'rebooted', 9),
        (2, 'worker-2', 'silence', 'It answers neither the console nor the controller', 'asking', 'It waits for an admin to approve.', null, 1),
        (3, 'worker-3', 'hardware', 'Port 1 of mlx5_0 is <down>', 'halted', null, null, 1),
        (4, 'worker-4', 'hardware', 'Port 1 of mlx5_0 is <down>', 'halted', null, null, 1),
        (5, 'worker-5', 'check', 'Its all-reduce is half as fast as its peers''', 'repairing', null, null, 1)
    ) given (place, node, kind, cause, state, note, outcome, ago) join nodes n on n.name = node join hours using (ago) order by place;
update incidents set machine_id = (select id from machines),
    evidence = e'NVRM: Xid (PCI:0000:3b:00): 79, pid=4242, name=<private-program>, GPU has fallen off the bus.\nSecond line' where id = 1;
insert into operations (project_id, cluster_id, kind, title, state, cancellable, created_at, finished_at)
    select project_id, id, 'reboot', 'Reboot worker-1', 'succeeded', false, now(), now() from clusters;
insert into incident_steps (incident_id, at, text, operation_id)
    select 1, began_at + seconds * interval '1 second', text, operation from incidents, (values
        (4, 'Drained worker-1', null), (9, 'Requeued job 7', null), (1500, 'Rebooted worker-1', (select max(id) from operations)),
        (1800, 'Returned worker-1 to service', null)) steps (seconds, text, operation) where id = 1;
insert into incident_jobs select 1, '7', at - interval '1 hour', 'pretrain', 'researcher1', 12, '{worker-1,worker-2,worker-6}', true,
    'restarted', null, at + interval '15 minutes', at + interval '16 minutes' from hours where ago = 9;
insert into incident_jobs select 1, '8', at - interval '1 hour', 'neighbour', 'researcher2', 4, '{worker-1}', false,
    'ended', null, at + interval '15 minutes' from hours where ago = 9;
insert into live_jobs (cluster_id, id, number, name, user_name, partition, state, gpus, node_list, nodes, submitted_at, started_at)
    select cluster_id, '7', 7, 'pretrain', 'researcher1', 'main', 'RUNNING', 12, 'worker-[1-2,6]', '{worker-1,worker-2,worker-6}',
        stopped_at, restarted_at from incident_jobs join incidents on id = incident_id where job_id = '7';
