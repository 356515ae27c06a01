#include "api/routes.h"

extern const Route api_account_routes[];
extern const Route api_alert_channel_routes[];
extern const Route api_alert_rule_routes[];
extern const Route api_alert_routes[];
extern const Route api_audit_log_routes[];
extern const Route api_billing_routes[];
extern const Route api_catalog_routes[];
extern const Route api_catalog_entry_routes[];
extern const Route api_change_routes[];
extern const Route api_cluster_action_routes[];
extern const Route api_cluster_clone_routes[];
extern const Route api_cluster_create_routes[];
extern const Route api_cluster_volume_routes[];
extern const Route api_cluster_routes[];
extern const Route api_container_routes[];
extern const Route api_job_routes[];
extern const Route api_log_routes[];
extern const Route api_machine_work_routes[];
extern const Route api_machine_routes[];
extern const Route api_member_group_routes[];
extern const Route api_member_routes[];
extern const Route api_metrics_routes[];
extern const Route api_monitoring_routes[];
extern const Route api_network_routes[];
extern const Route api_node_routes[];
extern const Route api_operation_routes[];
extern const Route api_overview_routes[];
extern const Route api_people_routes[];
extern const Route api_private_cluster_routes[];
extern const Route api_project_routes[];
extern const Route api_security_group_routes[];
extern const Route api_single_sign_on_routes[];
extern const Route api_slurm_config_routes[];
extern const Route api_snapshot_routes[];
extern const Route api_ssh_key_routes[];
extern const Route api_usage_routes[];
extern const Route api_volume_routes[];

// clang-format off
const Route *const api_tables[] = {
    api_account_routes,
    api_alert_channel_routes,
    api_alert_rule_routes,
    api_alert_routes,
    api_audit_log_routes,
    api_billing_routes,
    api_catalog_routes,
    api_catalog_entry_routes,
    api_change_routes,
    api_cluster_action_routes,
    api_cluster_clone_routes,
    api_cluster_create_routes,
    api_cluster_volume_routes,
    api_cluster_routes,
    api_container_routes,
    api_job_routes,
    api_log_routes,
    api_machine_work_routes,
    api_machine_routes,
    api_member_group_routes,
    api_member_routes,
    api_metrics_routes,
    api_monitoring_routes,
    api_network_routes,
    api_node_routes,
    api_operation_routes,
    api_overview_routes,
    api_people_routes,
    api_private_cluster_routes,
    api_project_routes,
    api_security_group_routes,
    api_single_sign_on_routes,
    api_slurm_config_routes,
    api_snapshot_routes,
    api_ssh_key_routes,
    api_usage_routes,
    api_volume_routes,
    NULL,
};
// clang-format on
