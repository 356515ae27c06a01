-- A silence can be listed and lifted by itself, since it may outlast the alert that it was made for.

alter table alert_silences
    add id bigint generated always as identity primary key,
    add created_by text; -- null for those from before it was recorded
