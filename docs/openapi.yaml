openapi: 3.1.0
info:
  title: Drover
  version: "1"
  description: |
    Send `Authorization: Bearer TOKEN`. A token may do what its user may; `drover token create --user NAME` makes one.

    - A list has `items`, `total` and `next` (the path of the following page, or null), and takes `limit` and `offset`.
    - A refusal is `application/problem+json`: 400 for a body that cannot be read, 401 without a valid token, 403 where
      the role lacks the right, 404 for what is missing or belongs to another project, 409 where the present state
      forbids it, 413 past 1 MiB, 422 with `errors` for faults in fields (unknown fields too), 429 past the rate limit,
      and 503 while the database is away.
    - Every change takes `?dry_run=true`: it is checked in full, answered with 200 and the would-be result, and undone.
    - Every change takes an `Idempotency-Key` header of up to 255 bytes. For a day, the same request with the same key
      gets the first answer again, and another request with that key gets 422. A refused request leaves its key unused.
    - Work on nodes is answered with 202 and the id of an `operation`, which can be polled.
servers:
  - url: /
security:
  - token: []

paths:
  /api/v1/projects:
    get:
      operationId: listProjects
      summary: List the projects that the caller is in
      tags: [Projects]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Project" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listClusters
      summary: List clusters, newest first
      tags: [Clusters]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/q"
        - { name: sort, in: query, schema: { enum: [name, created_by, plan, workers, created_at, status] } }
        - $ref: "#/components/parameters/order"
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/ClusterInBrief" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: createCluster
      summary: Create a cluster
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ClusterRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/ClusterDryRun" }
        "202": { $ref: "#/components/responses/ClusterAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: getCluster
      summary: Read a cluster
      tags: [Clusters]
      responses:
        "200":
          description: The cluster
          content: { application/json: { schema: { $ref: "#/components/schemas/Cluster" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteCluster
      summary: Terminate a cluster if need be, and remove it from the list
      description: Running jobs end. Volumes keep their data.
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/ClusterDryRun" }
        "202": { $ref: "#/components/responses/ClusterAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/retry:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: retryCreation
      summary: Run the creation of a Failed cluster again
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/ClusterDryRun" }
        "202": { $ref: "#/components/responses/ClusterAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/terminate:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: terminateCluster
      summary: Release a cluster's machines and keep its record
      description: It overrides whatever is under way. Running jobs end. Volumes keep their data.
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/ClusterDryRun" }
        "202": { $ref: "#/components/responses/ClusterAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/operations:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: listOperations
      summary: List a cluster's operations, newest first, without their steps
      tags: [Operations]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Operation" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/operations/{id}:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/id"]
    get:
      operationId: getOperation
      summary: Read an operation, with its steps and their output
      tags: [Operations]
      responses:
        "200":
          description: The operation
          content: { application/json: { schema: { $ref: "#/components/schemas/Operation" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/operations/{id}/cancel:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/id"]
    post:
      operationId: cancelOperation
      summary: Ask an operation to stop
      description: A cancelled creation leaves the cluster Failed. Terminate and Delete cannot be cancelled.
      tags: [Operations]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/operations/{id}/retry:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/id"]
    post:
      operationId: retryOperation
      summary: Queue a cluster's newest operation again, after it failed or was cancelled
      tags: [Operations]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/ssh-keys:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listSshKeys
      summary: List SSH keys
      tags: [SSH keys]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/SshKey" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: addSshKey
      summary: Add a public key
      tags: [SSH keys]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, public_key]
              properties:
                name: { type: string, maxLength: 100 }
                public_key:
                  type: string
                  maxLength: 16384
                  description: Ed25519, ECDSA, their `sk-` forms, or RSA of 2048 bits or more; one line or RFC 4716.
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: The key as it was stored
          content: { application/json: { schema: { $ref: "#/components/schemas/SshKey" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/ssh-keys/{id}:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/id"]
    get:
      operationId: getSshKey
      summary: Read an SSH key
      tags: [SSH keys]
      responses:
        "200":
          description: The key
          content: { application/json: { schema: { $ref: "#/components/schemas/SshKey" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteSshKey
      summary: Delete a key that no cluster uses
      tags: [SSH keys]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Deleted }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/plans:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listPlans
      summary: List plans, with their free nodes
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Plan" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/images:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listImages
      summary: List image versions; the first is the default
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Image" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/volumes:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listVolumes
      summary: List the volumes granted to the project
      tags: [Volumes]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Volume" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/security-groups:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listSecurityGroups
      summary: List security groups
      tags: [Security groups]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/SecurityGroup" } } }
        default: { $ref: "#/components/responses/Problem" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }

  parameters:
    project: { name: project, in: path, required: true, schema: { type: string } }
    cluster: { name: cluster, in: path, required: true, schema: { type: string } }
    id: { name: id, in: path, required: true, schema: { type: integer } }
    limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 500, default: 100 } }
    offset: { name: offset, in: query, schema: { type: integer, minimum: 0, default: 0 } }
    q: { name: q, in: query, description: Text to search for, schema: { type: string, maxLength: 200 } }
    order: { name: order, in: query, schema: { enum: [asc, desc], default: asc } }
    dryRun: { name: dry_run, in: query, schema: { type: boolean, default: false } }
    idempotencyKey: { name: Idempotency-Key, in: header, schema: { type: string, maxLength: 255 } }

  responses:
    Problem:
      description: A refusal
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    DryRun:
      description: It would succeed. Nothing has changed.
      content: { application/json: { schema: { $ref: "#/components/schemas/DryRun" } } }
    Accepted:
      description: Queued
      content: { application/json: { schema: { $ref: "#/components/schemas/Accepted" } } }
    ClusterDryRun:
      description: The cluster as it would stand. Nothing has changed.
      content:
        application/json:
          schema: { allOf: [$ref: "#/components/schemas/Cluster", $ref: "#/components/schemas/DryRun"] }
    ClusterAccepted:
      description: Queued; the cluster as it now stands
      content:
        application/json:
          schema: { allOf: [$ref: "#/components/schemas/Cluster", $ref: "#/components/schemas/Accepted"] }

  schemas:
    Time: { type: [string, "null"], format: date-time }
    Page:
      type: object
      required: [items, total, next]
      properties:
        items: { type: array }
        total: { type: integer }
        next: { type: [string, "null"] }
    Problem:
      type: object
      required: [title, status, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
        request_id: { type: string, description: Finds the request in the console's log }
        errors:
          type: array
          items:
            type: object
            required: [field, message]
            properties: { field: { type: string, examples: ["volumes[0].mount_path"] }, message: { type: string } }
    DryRun:
      type: object
      required: [dry_run]
      properties: { dry_run: { const: true } }
    Accepted:
      type: object
      required: [operation]
      properties: { operation: { type: integer } }
    Project:
      type: object
      required: [name, role]
      properties:
        name: { type: string }
        role: { enum: [viewer, researcher, admin, operator] }
    Mount:
      type: object
      required: [name, mount_path]
      properties:
        name: { type: string }
        mount_path: { type: string, maxLength: 200, examples: [/shared] }
    ClusterRequest:
      type: object
      required: [name, plan, workers, ssh_keys, volumes, security_groups]
      properties:
        name: { type: string, maxLength: 50, pattern: "^[a-z]([a-z0-9-]*[a-z0-9])?$" }
        image: { type: string, description: A version's name. Without it the default image is used. }
        plan: { type: string }
        workers: { type: integer, minimum: 1, maximum: 256 }
        ssh_keys: { type: array, minItems: 1, maxItems: 50, items: { type: string } }
        volumes: { type: array, minItems: 1, maxItems: 16, items: { $ref: "#/components/schemas/Mount" } }
        security_groups:
          type: array
          minItems: 1
          maxItems: 16
          items: { type: string }
          description: One of them must let TCP 22 in.
    ClusterInBrief:
      type: object
      required: [name, status, plan, simulated_gpus, image, workers, ssh, created_by, created_at]
      properties:
        name: { type: string }
        status:
          enum: [Creating, Initializing Worker Nodes, Running, Failed, Terminating, Deleting, Terminated]
        plan: { type: string }
        simulated_gpus: { type: boolean }
        image: { type: string }
        workers: { type: integer }
        ssh:
          type: [object, "null"]
          description: Null unless the login node is up.
          required: [host, port, user, command]
          properties:
            host: { type: string }
            port: { type: integer }
            user: { type: string }
            command: { type: string }
            host_key_fingerprint: { type: [string, "null"] }
        created_by: { type: string }
        created_at: { $ref: "#/components/schemas/Time" }
        terminated_at: { $ref: "#/components/schemas/Time" }
    Cluster:
      allOf: [$ref: "#/components/schemas/ClusterInBrief"]
      type: object
      required: [ssh_keys, volumes, security_groups, versions, actions]
      properties:
        ssh_keys: { type: array, items: { type: string } }
        volumes: { type: array, items: { $ref: "#/components/schemas/Mount" } }
        security_groups: { type: array, items: { type: string } }
        versions:
          type: object
          description: What was found on the nodes; null where nothing was.
          properties:
            slurm: { type: [string, "null"] }
            driver: { type: [string, "null"] }
            cuda: { type: [string, "null"] }
            nccl: { type: [string, "null"] }
        actions: { type: array, items: { type: string }, description: What the caller may do to it now. }
    Operation:
      type: object
      required: [id, kind, title, state, error]
      properties:
        id: { type: integer }
        kind: { type: string }
        title: { type: string }
        cluster: { type: [string, "null"] }
        state: { enum: [queued, running, waiting, succeeded, failed, cancelled] }
        error: { type: [string, "null"], description: "The node, the step and the cause." }
        advice: { type: [string, "null"], description: What to do about the error. }
        requested_by: { type: [string, "null"] }
        created_at: { $ref: "#/components/schemas/Time" }
        started_at: { $ref: "#/components/schemas/Time" }
        finished_at: { $ref: "#/components/schemas/Time" }
        steps:
          type: array
          description: Empty until a runner has taken the operation.
          items: { $ref: "#/components/schemas/Step" }
    Step:
      type: object
      required: [name, title, state, outputs]
      properties:
        name: { type: string }
        title: { type: string }
        state: { enum: [pending, running, waiting, succeeded, failed, cancelled, skipped] }
        nodes_total: { type: integer }
        nodes_done: { type: integer }
        started_at: { $ref: "#/components/schemas/Time" }
        finished_at: { $ref: "#/components/schemas/Time" }
        outputs:
          type: array
          items:
            type: object
            required: [node, exit_code, output]
            properties:
              node: { type: [string, "null"], description: Null for what the console itself did. }
              exit_code: { type: integer }
              output: { type: string }
    SshKey:
      type: object
      required: [id, name, type, public_key, fingerprint, owner, clusters]
      properties:
        id: { type: integer }
        name: { type: string }
        type: { type: string }
        public_key: { type: string }
        fingerprint: { type: string, description: As `ssh-keygen -l` prints it. }
        owner: { type: string }
        created_at: { $ref: "#/components/schemas/Time" }
        clusters: { type: array, items: { type: string } }
    Plan:
      type: object
      required: [name, title, site, cpus, memory_mib, gpus, simulated_gpus, free_nodes]
      properties:
        name: { type: string }
        title: { type: string }
        site: { type: string }
        cpus: { type: integer }
        memory_mib: { type: integer }
        gpus: { type: integer }
        gpu_model: { type: [string, "null"] }
        gpu_memory_mib: { type: [integer, "null"] }
        simulated_gpus: { type: boolean }
        free_nodes: { type: integer }
    Image:
      type: object
      required: [name, family, release, slurm_version, latest]
      properties:
        name: { type: string }
        family: { type: string }
        release: { type: string }
        slurm_version: { type: string }
        latest: { type: boolean }
    Volume:
      type: object
      required: [name, kind, site, read_only]
      properties:
        name: { type: string }
        kind: { enum: [pfs, sfs, dataset] }
        site: { type: string }
        read_only: { type: boolean }
    SecurityGroup:
      type: object
      required: [name, description, allows_ssh, rules]
      properties:
        name: { type: string }
        description: { type: string }
        allows_ssh: { type: boolean }
        rules:
          type: array
          items:
            type: object
            required: [id, protocol, first_port, last_port, source]
            properties:
              id: { type: integer }
              protocol: { enum: [tcp, udp, icmp, any] }
              first_port: { type: integer }
              last_port: { type: integer }
              source: { type: string, examples: [192.0.2.0/24] }
