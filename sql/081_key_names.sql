-- Two people may give their keys the same name. Each is then called OWNER/NAME, and this keeps what they typed.
alter table ssh_keys add short_name text;
