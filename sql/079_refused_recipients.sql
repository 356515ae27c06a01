-- A mail server may take a message for some recipients and refuse it for others.

alter table alert_deliveries add refused text[] not null default '{}';
