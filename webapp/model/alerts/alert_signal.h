// What alert rules can watch. A signal looks at what the collector has stored, and never asks a node.
#pragma once

#include "model/nodes/worker.h"

typedef struct {
    const char *subject; // "worker-3", "job 812"
    const char *summary; // what is wrong with it; NULL where there is no telling
    int parts;           // how many of its GPUs are broken, where that is the matter; one more is news
    // These are set by alert_incident.c.
    Id incident_id;
    TextList needs; // what a person is needed for; a further one is news
    bool is_urgent; // it does not wait for the rule's duration
    bool is_over;   // this is the last word on an alert that has fired
} Finding;

// A subject that is not among the findings is well.
typedef struct {
    bool blind; // there is no telling for any subject
    LIST_OF(Finding) findings;
} Observation;

// What is looked at. Keep one for all the rules of a cluster, so that its workers are read once.
typedef struct {
    Id project_id;
    Id cluster_id; // 0 for the project itself
    bool has_workers;
    WorkerList workers;
} SignalScope;

typedef struct {
    const char *name;
    const char *title;
    const char *meaning;
    const char *unit; // of the threshold; NULL where it has none
    int most;
    int usual;
    bool of_project;  // it needs no cluster
    bool in_any_life; // it also watches a cluster that is not Running
    bool slow;        // it costs more and changes slowly, so only thorough rounds look at it
    Observation (*observe)(Context *ctx, SignalScope *scope, int threshold);
} AlertSignal;

extern const AlertSignal ALERT_SIGNALS[];
extern const size_t ALERT_SIGNAL_COUNT;

// NULL for any other word.
const AlertSignal *alert_signal_named(const char *name);
