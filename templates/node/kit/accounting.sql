-- Runs before MariaDB's own scripts. slurmdbd on Debian 13 dies unless its database is already there.
create database slurm_acct_db;
create database mysql;
use mysql;
-- The system's user slurm may log in through the socket, with no password to keep.
set @auth_root_socket = 'slurm';
