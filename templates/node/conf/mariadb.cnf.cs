# Drover writes this file; changes to it are lost.
[mariadbd]
user = slurm
datadir = /var/lib/drover/mariadb
socket = /run/drover-mariadb/socket
pid-file = /run/drover-mariadb/pid
skip-networking
# Or MariaDB 11 spends seconds of every start on making a certificate.
skip-ssl
innodb_lock_wait_timeout = 900
# On by default from MariaDB 11.6, and slurmdbd dies of the conflicts that it reports.
loose-innodb_snapshot_isolation = OFF
innodb_stats_persistent = 0
max_allowed_packet = 16M
<?cs if:?simulated ?>
# Many such nodes share one host, its memory and its slots for asynchronous I/O.
innodb_buffer_pool_size = 64M
innodb_log_file_size = 16M
innodb_undo_tablespaces = 0
innodb_use_native_aio = 0
# Making Slurm's tables is mostly waiting for the disk. A power cut may lose the last second, and damages nothing.
innodb_flush_log_at_trx_commit = 2
loose-innodb_log_file_buffering = ON
loose-innodb_file_per_table = 0
<?cs else ?>
innodb_buffer_pool_size = 1G
innodb_log_file_size = 256M
<?cs /if ?>
