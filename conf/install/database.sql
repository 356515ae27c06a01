-- For psql, as a superuser. The role has no password: Postgres knows the system's user drover by its socket.
select 'create role drover login'
where not exists (select from pg_roles where rolname = 'drover') \gexec

select 'create database drover owner drover template template0 encoding ''UTF8'' locale ''C.UTF-8'''
where not exists (select from pg_database where datname = 'drover') \gexec
