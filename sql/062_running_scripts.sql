-- A script that a step has sent to a node, and that has not been seen to end. Cancel goes to these nodes.
create unlogged table running_scripts (
    operation_id bigint not null,
    position integer not null,
    node text not null,
    output text not null default '', -- the end of what it has printed so far
    primary key (operation_id, position, node),
    foreign key (operation_id, position) references operation_steps on delete cascade
);

alter table step_outputs alter exit_code drop not null; -- null for a script that was stopped

alter table operations
    add turn_fence bigint, -- the claim with which it last got its cluster's turn
    add shield_ends_at timestamptz;

alter table lifecycle_scripts add skipped boolean not null default false;
