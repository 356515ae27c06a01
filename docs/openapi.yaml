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
    post:
      operationId: createProject
      summary: Create a project (operators)
      tags: [Projects]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ProjectRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/Project" } } }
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
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                lifecycle_script: { type: string, description: Replaces the script; empty text removes it. }
                slurm: { $ref: "#/components/schemas/SlurmTexts" }
                skip_lifecycle_script: { type: boolean, description: "Keeps the script, but runs it on no node. Unchanged if left out." }
                rerun_lifecycle_script:
                  type: boolean
                  default: false
                  description: Runs the script also on the nodes where it has succeeded.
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

  /api/v1/projects/{project}/operations/{id}/give-up:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/id"]
    post:
      operationId: giveUpOperation
      summary: Give up what a failed check after a restore could not adopt, so that the cluster takes changes again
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
    post:
      operationId: createVolume
      summary: Create a volume
      tags: [Volumes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/VolumeRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/Volume" } } }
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
    post:
      operationId: createSecurityGroup
      summary: Create a security group without rules
      tags: [Security groups]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SecurityGroupRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/SecurityGroup" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/people:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listProjectPeople
      summary: List the project's people
      tags: [Projects]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/ProjectPerson" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: addProjectPerson
      summary: Add a person to the project, or invite a new one
      tags: [Projects]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ProjectPersonRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/ProjectPerson" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/people/{user}:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/user"]
    patch:
      operationId: changeRole
      summary: Change a person's role
      tags: [Projects]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/RoleRequest" } } }
      responses:
        "200":
          description: As it now stands
          content: { application/json: { schema: { $ref: "#/components/schemas/ProjectPerson" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: removeProjectPerson
      summary: Remove a person from the project
      tags: [Projects]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/people/{user}/link:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/user"]
    post:
      operationId: renewInvitation
      summary: Replace the link of an open invitation that this project's admins made
      tags: [Projects]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/ProjectPerson" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/audit-log:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listProjectAuditLog
      summary: List the project's changes, newest first (admins)
      tags: [Audit log]
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/auditActor"
        - $ref: "#/components/parameters/auditAction"
        - $ref: "#/components/parameters/auditFrom"
        - $ref: "#/components/parameters/auditUntil"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/audit-log:
    get:
      operationId: listAuditLog
      summary: List every change, newest first (operators)
      tags: [Audit log]
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/auditActor"
        - $ref: "#/components/parameters/auditAction"
        - $ref: "#/components/parameters/auditFrom"
        - $ref: "#/components/parameters/auditUntil"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/people:
    get:
      operationId: listPeople
      summary: List everybody (operators)
      tags: [People]
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Person" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: createPerson
      summary: Create a person with a one-time link (operators)
      tags: [People]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PersonRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/people/{user}:
    parameters: [$ref: "#/components/parameters/user"]
    get:
      operationId: getPerson
      summary: Read a person (operators)
      tags: [People]
      responses:
        "200":
          description: As it now stands
          content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: changePerson
      summary: Disable, enable, promote or demote a person (operators)
      description: Disabling ends their sessions, tokens and link. 409 where no active operator would be left.
      tags: [People]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PersonChange" } } }
      responses:
        "200":
          description: As it now stands
          content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/people/{user}/link:
    parameters: [$ref: "#/components/parameters/user"]
    post:
      operationId: createPasswordLink
      summary: Make a one-time link that sets a person's password (operators)
      tags: [People]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/single-sign-on:
    get:
      operationId: getSingleSignOn
      summary: Read how single sign-on is set up (operators)
      tags: [People]
      responses:
        "200":
          description: From the settings
          content: { application/json: { schema: { $ref: "#/components/schemas/SingleSignOn" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/single-sign-on/mappings:
    get:
      operationId: listGroupMappings
      summary: List which group gives which role (operators)
      tags: [People]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: By group
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/GroupMapping" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: addGroupMapping
      summary: Give a group a role (operators)
      description: Those who were in the group at their last sign-in get the role at once.
      tags: [People]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/GroupMappingRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/GroupMapping" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/single-sign-on/mappings/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    delete:
      operationId: removeGroupMapping
      summary: Take a role from a group, at once (operators)
      tags: [People]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/account:
    get:
      operationId: getAccount
      summary: Tell whose token this is
      tags: [Account]
      responses:
        "200":
          description: As it now stands
          content: { application/json: { schema: { $ref: "#/components/schemas/Account" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/account/password:
    post:
      operationId: changePassword
      summary: Change the caller's password, and end their console sessions
      description: A wrong old password counts as a failed sign-in. Idempotency-Key has no effect here.
      tags: [Account]
      parameters: [$ref: "#/components/parameters/dryRun"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PasswordChange" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/account/tokens:
    get:
      operationId: listTokens
      summary: List the caller's tokens
      tags: [Account]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/ApiToken" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: createToken
      summary: Create a token
      tags: [Account]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ApiTokenRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/ApiToken" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/account/tokens/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    delete:
      operationId: revokeToken
      summary: Revoke a token
      tags: [Account]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/security-groups/{group}:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/group"]
    get:
      operationId: getSecurityGroup
      summary: Read a security group, and how far its rules have reached each cluster
      tags: [Security groups]
      responses:
        "200":
          description: As it now stands
          content: { application/json: { schema: { $ref: "#/components/schemas/SecurityGroup" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteSecurityGroup
      summary: Delete a security group that no live cluster uses
      tags: [Security groups]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/security-groups/{group}/apply:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/group"]
    post:
      operationId: applySecurityGroup
      summary: Send the rules to the group's clusters again
      tags: [Security groups]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202":
          description: Queued
          content: { application/json: { schema: { $ref: "#/components/schemas/SecurityGroup" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/security-groups/{group}/rules:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/group"]
    post:
      operationId: addSecurityRule
      summary: Add a rule
      description: An operation brings it to each live cluster; the group's `clusters` tell when.
      tags: [Security groups]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SecurityRuleRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/SecurityRule" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/security-groups/{group}/rules/{id}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/group"
      - $ref: "#/components/parameters/id"
    patch:
      operationId: changeSecurityRule
      summary: Change a rule's source
      tags: [Security groups]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [source], properties: { source: { type: string } } }
      responses:
        "200":
          description: The rule, on its way to every cluster of the group
          content:
            application/json:
              schema: { $ref: "#/components/schemas/SecurityRule" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: removeSecurityRule
      summary: Remove a rule
      description: 409 for a live cluster's last rule for port 22.
      tags: [Security groups]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/billing:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: getBilling
      summary: Read the project's credit and commitments
      tags: [Billing]
      responses:
        "200":
          description: As of now
          content: { application/json: { schema: { $ref: "#/components/schemas/Billing" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/billing/charges:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listCharges
      summary: List charges by month and cluster
      tags: [Billing]
      parameters:
        - { name: month, in: query, description: "One month of UTC, such as 2030-01", schema: { type: string } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Charge" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/billing/ledger:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listLedger
      summary: List the ledger, newest first
      tags: [Billing]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/LedgerEntry" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/commit:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: commitCluster
      summary: Convert a running On-Demand cluster to a committed plan
      description: The whole term is charged at once, and never refunded. The operation has already succeeded.
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [term]
              properties:
                term:
                  type: [string, integer]
                  description: 1-month, 3-month, 6-month, 1-year, 2-year or 3-year; or a number of months.
      responses:
        "200": { $ref: "#/components/responses/ClusterDryRun" }
        "202": { $ref: "#/components/responses/ClusterAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/private-clusters:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listPrivateClusters
      summary: List the project's Private Clusters
      tags: [Billing]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/PrivateCluster" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/credit:
    post:
      operationId: grantCredit
      summary: Grant a project credit, or correct it (operators)
      tags: [Billing]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [project, amount]
              properties:
                project: { type: string }
                amount: { $ref: "#/components/schemas/MoneyInput" }
                note: { type: string, maxLength: 200, description: A negative amount needs one. }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: The project's credit afterwards
          content: { application/json: { schema: { $ref: "#/components/schemas/Billing" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/currency:
    get:
      operationId: getCurrency
      summary: Read the currency
      tags: [Billing]
      responses:
        "200":
          description: The currency
          content: { application/json: { schema: { $ref: "#/components/schemas/Currency" } } }
        default: { $ref: "#/components/responses/Problem" }
    put:
      operationId: setCurrency
      summary: Set the currency (operators)
      description: It relabels every amount, and converts none.
      tags: [Billing]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [currency]
              properties:
                currency: { type: string, minLength: 3, maxLength: 3 }
      responses:
        "200":
          description: The currency
          content: { application/json: { schema: { $ref: "#/components/schemas/Currency" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/private-clusters:
    post:
      operationId: reservePrivateCluster
      summary: Reserve nodes for a project (operators)
      description: Without `hourly_price`, a node costs the plan's present price.
      tags: [Billing]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [project, name, plan, nodes]
              properties:
                project: { type: string }
                name: { type: string, maxLength: 50 }
                plan: { type: string }
                nodes: { type: integer, minimum: 1, maximum: 4096 }
                hourly_price: { $ref: "#/components/schemas/MoneyInput" }
                ends_at: { type: [string, "null"], description: "A day (its start, in UTC) or an RFC 3339 time. Null is no end." }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: The reservation
          content: { application/json: { schema: { $ref: "#/components/schemas/PrivateCluster" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/private-clusters/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    patch:
      operationId: changePrivateCluster
      summary: Change its size, price or end (operators)
      description: What is left out stays as it is. It cannot shrink below what its clusters use.
      tags: [Billing]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                nodes: { type: integer, minimum: 1, maximum: 4096 }
                hourly_price: { $ref: "#/components/schemas/MoneyInput" }
                ends_at: { type: [string, "null"], description: "A day (its start, in UTC) or an RFC 3339 time. Null is no end." }
      responses:
        "200":
          description: The reservation
          content: { application/json: { schema: { $ref: "#/components/schemas/PrivateCluster" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: endPrivateCluster
      summary: End it now, unless a cluster uses it (operators)
      tags: [Billing]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Ended }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/logs:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: readLog
      summary: Read the end of a node's log, or of the provisioning output
      description: "`offset` counts back from the end, and `next` leads to older lines. Within a page the oldest is first."
      tags: [Logs]
      parameters:
        - { name: node, in: query, description: "Without it, the provisioning output of all nodes.", schema: { type: string } }
        - { name: log, in: query, schema: { enum: [slurmctld, slurmdbd, mariadb, slurmd, sshd, munge, provisioning] } }
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties:
                  log: { type: string }
                  read_at: { $ref: "#/components/schemas/Time" }
                  fault: { type: [string, "null"], description: Why the last attempt to read the node failed. }
                  items:
                    type: array
                    items:
                      type: object
                      required: [at, node, text]
                      properties:
                        at: { $ref: "#/components/schemas/Time" }
                        node: { type: [string, "null"] }
                        text: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/console-key:
    get:
      operationId: getConsoleKey
      summary: Read the public key to install on machines
      tags: [Machines]
      responses:
        "200":
          description: One line for authorized_keys
          content:
            application/json:
              schema: { type: object, required: [public_key], properties: { public_key: { type: string } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines:
    get:
      operationId: listMachines
      summary: List the registered machines
      tags: [Machines]
      parameters:
        - { name: state, in: query, schema: { $ref: "#/components/schemas/MachineState" } }
        - { name: site, in: query, schema: { type: string } }
        - { name: plan, in: query, description: "A plan's name, or `service`", schema: { type: string } }
        - { name: sort, in: query, schema: { enum: [name, site, plan, state] } }
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Machine" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: registerMachines
      summary: Register one machine or a hostlist
      description: All or none. Read a machine until `checking` is false to learn what preflight found.
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema: { allOf: [$ref: "#/components/schemas/MachineRequest"], required: [address, plan] }
      responses:
        "200": { $ref: "#/components/responses/Registration" }
        "201": { $ref: "#/components/responses/Registration" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machine-imports:
    post:
      operationId: importMachines
      summary: Register the machines of a CSV file
      description: All or none. `dry_run` gives a preview.
      tags: [Machines]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: { text/csv: { schema: { type: string, maxLength: 524288 } } }
      responses:
        "200": { $ref: "#/components/responses/Registration" }
        "201": { $ref: "#/components/responses/Registration" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machine-keys:
    post:
      operationId: acceptHostKeys
      summary: Accept the host keys that several machines offer, all or none
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [keys]
              properties:
                keys:
                  type: array
                  items:
                    type: object
                    required: [machine, fingerprint]
                    properties: { machine: { type: string }, fingerprint: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Accepted }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines/{machine}:
    parameters: [$ref: "#/components/parameters/machine"]
    get:
      operationId: getMachine
      summary: Read a machine, with its hardware and findings
      tags: [Machines]
      responses:
        "200": { $ref: "#/components/responses/Machine" }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: editMachine
      summary: Change a machine
      description: Missing fields stay, and null clears one. The machine is checked again.
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/MachineRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/Machine" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: removeMachine
      summary: Forget a machine that is not in use
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Removed }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines/{machine}/accept-key:
    parameters: [$ref: "#/components/parameters/machine"]
    post:
      operationId: acceptHostKey
      summary: Accept the key on offer by naming its fingerprint
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [fingerprint], properties: { fingerprint: { type: string } } }
      responses:
        "200": { $ref: "#/components/responses/Machine" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines/{machine}/check:
    parameters: [$ref: "#/components/parameters/machine"]
    post:
      operationId: checkMachine
      summary: Run preflight again
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/Machine" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines/{machine}/maintenance:
    parameters: [$ref: "#/components/parameters/machine"]
    post:
      operationId: beginMaintenance
      summary: Keep the machine from new clusters
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [reason], properties: { reason: { type: string } } }
      responses:
        "200": { $ref: "#/components/responses/Machine" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: endMaintenance
      summary: End maintenance
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/Machine" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines/{machine}/mark-clean:
    parameters: [$ref: "#/components/parameters/machine"]
    post:
      operationId: markMachineClean
      summary: State that a held machine was cleaned by hand
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/Machine" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/refresh:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: refreshCluster
      summary: Ask for fresh snapshots
      description: They have come once `snapshot.awaited` is false in the calls that read them.
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202":
          description: Asked for
          content: { application/json: { schema: { type: object } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/tasks/{id}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/id"
    get:
      operationId: getTask
      summary: Poll a short task. Tasks are kept for ten minutes
      tags: [Operations]
      responses:
        "200":
          description: The task
          content: { application/json: { schema: { $ref: "#/components/schemas/Task" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/sites:
    get:
      operationId: listCatalogSiteEntries
      summary: List sites (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/CatalogSite" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: addCatalogSite
      summary: Add a site (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CatalogSite" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogSite" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/sites/{name}:
    parameters: [$ref: "#/components/parameters/entryName"]
    get:
      operationId: getCatalogSite
      summary: Read a site (operators)
      tags: [Catalog]
      responses:
        "200":
          description: Found
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogSite" } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: editCatalogSite
      summary: Change the given fields of a site (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CatalogSite" } } }
      responses:
        "200":
          description: Done
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogSite" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: removeCatalogSite
      summary: Remove a site that nothing uses (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/image-families:
    get:
      operationId: listCatalogFamilyEntries
      summary: List image families (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/CatalogFamily" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: addCatalogFamily
      summary: Add an image family (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CatalogFamily" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogFamily" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/image-families/{name}:
    parameters: [$ref: "#/components/parameters/entryName"]
    get:
      operationId: getCatalogFamily
      summary: Read an image family (operators)
      tags: [Catalog]
      responses:
        "200":
          description: Found
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogFamily" } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: editCatalogFamily
      summary: Change the given fields of an image family (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CatalogFamily" } } }
      responses:
        "200":
          description: Done
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogFamily" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: removeCatalogFamily
      summary: Remove an image family that nothing uses (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/images:
    get:
      operationId: listCatalogImageEntries
      summary: List image versions (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/CatalogImage" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: addCatalogImage
      summary: Add an image version (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CatalogImage" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogImage" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/images/{name}:
    parameters: [$ref: "#/components/parameters/entryName"]
    get:
      operationId: getCatalogImage
      summary: Read an image version (operators)
      tags: [Catalog]
      responses:
        "200":
          description: Found
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogImage" } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: editCatalogImage
      summary: Change the given fields of an image version (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CatalogImage" } } }
      responses:
        "200":
          description: Done
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogImage" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: removeCatalogImage
      summary: Remove an image version that nothing uses (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/plans:
    get:
      operationId: listCatalogPlanEntries
      summary: List plans (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/CatalogPlan" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: addCatalogPlan
      summary: Add a plan (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CatalogPlan" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogPlan" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/plans/{name}:
    parameters: [$ref: "#/components/parameters/entryName"]
    get:
      operationId: getCatalogPlan
      summary: Read a plan (operators)
      tags: [Catalog]
      responses:
        "200":
          description: Found
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogPlan" } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: editCatalogPlan
      summary: Change the given fields of a plan (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CatalogPlan" } } }
      responses:
        "200":
          description: Done
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogPlan" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: removeCatalogPlan
      summary: Remove a plan that nothing uses (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/images/{name}/files:
    parameters: [$ref: "#/components/parameters/entryName"]
    get:
      operationId: listImageFiles
      summary: List a version's .deb files (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/ImageFile" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/images/{name}/files/{file}:
    parameters: [$ref: "#/components/parameters/entryName", $ref: "#/components/parameters/fileName"]
    put:
      operationId: putImageFile
      summary: Add or replace a .deb file of up to 256 MiB (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/vnd.debian.binary-package: {} }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/ImageFile" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: removeImageFile
      summary: Remove a .deb file (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/catalog:
    get:
      operationId: exportCatalog
      summary: Export the catalog file (operators)
      tags: [Catalog]
      responses:
        "200":
          description: Found
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogFile" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: importCatalog
      summary: Load a catalog file, all or nothing (operators)
      tags: [Catalog]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CatalogFile" } } }
      responses:
        "200":
          description: Done
          content: { application/json: { schema: { $ref: "#/components/schemas/CatalogImport" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/volumes/{name}:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/entryName"]
    get:
      operationId: getVolume
      summary: Read a volume
      tags: [Volumes]
      responses:
        "200":
          description: Found
          content: { application/json: { schema: { $ref: "#/components/schemas/Volume" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteVolume
      summary: Delete a volume that is not mounted, keeping its files
      tags: [Volumes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200":
          description: Done
          content: { application/json: { schema: { $ref: "#/components/schemas/VolumeDeleted" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/volumes/{name}/check:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/entryName"]
    post:
      operationId: checkVolume
      summary: Ask for a health check, and poll until check_pending is false
      tags: [Volumes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202":
          description: Asked for
          content: { application/json: { schema: { $ref: "#/components/schemas/Volume" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/volumes:
    get:
      operationId: listAllVolumes
      summary: List all volumes (operators)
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
    post:
      operationId: createAnyVolume
      summary: Create a volume (operators)
      tags: [Volumes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/VolumeRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Created
          content: { application/json: { schema: { $ref: "#/components/schemas/Volume" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/volumes/{name}:
    parameters: [$ref: "#/components/parameters/entryName"]
    get:
      operationId: getAnyVolume
      summary: Read a volume (operators)
      tags: [Volumes]
      responses:
        "200":
          description: Found
          content: { application/json: { schema: { $ref: "#/components/schemas/Volume" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteAnyVolume
      summary: Delete a volume that is not mounted, keeping its files (operators)
      tags: [Volumes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200":
          description: Done
          content: { application/json: { schema: { $ref: "#/components/schemas/VolumeDeleted" } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: editVolume
      summary: Change a volume's source or its projects (operators)
      tags: [Volumes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/VolumeChange" } } }
      responses:
        "200":
          description: Done
          content: { application/json: { schema: { $ref: "#/components/schemas/Volume" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/volumes/{name}/check:
    parameters: [$ref: "#/components/parameters/entryName"]
    post:
      operationId: checkAnyVolume
      summary: Ask for a health check, and poll until check_pending is false (operators)
      tags: [Volumes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202":
          description: Asked for
          content: { application/json: { schema: { $ref: "#/components/schemas/Volume" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/volumes/{name}/grant:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/entryName"]
    put:
      operationId: grantVolume
      summary: Grant a volume to the project (operators)
      tags: [Volumes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: revokeVolume
      summary: Revoke it, unless the project has it mounted (operators)
      tags: [Volumes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/clone:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: getClone
      summary: Get the request that would create a cluster like this one (admins)
      description: It creates nothing. Post `request` to the project's clusters to do that.
      tags: [Clusters]
      responses:
        "200":
          description: The request, and what is missing from it
          content:
            application/json:
              schema:
                type: object
                required: [request, notes]
                properties:
                  request:
                    type: object
                    required: [name, workers, ssh_keys, volumes, security_groups]
                    description: A ClusterRequest with a free name, less whatever can no longer be chosen.
                  notes: { type: array, items: { type: string }, description: What could not be carried over. }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/lifecycle-script:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: getLifecycleScript
      summary: Read a cluster's lifecycle script (admins)
      tags: [Clusters]
      responses:
        "200":
          description: The script
          content: { application/json: { schema: { $ref: "#/components/schemas/LifecycleScript" } } }
        default: { $ref: "#/components/responses/Problem" }
    put:
      operationId: changeLifecycleScript
      summary: Correct, skip or remove a cluster's lifecycle script (admins)
      description: It runs nothing. The change counts for every node that is set up from now on, also by an operation under way.
      tags: [Clusters]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                lifecycle_script: { type: string, description: Replaces the script; empty text removes it. }
                skip_lifecycle_script: { type: boolean, description: "Keeps the script, but runs it on no node. Unchanged if left out." }
                rerun_lifecycle_script: { type: boolean, description: It is to run again where it has succeeded. }
      responses:
        "200":
          description: The script
          content: { application/json: { schema: { $ref: "#/components/schemas/LifecycleScript" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines/{machine}/work:
    parameters: [$ref: "#/components/parameters/machine"]
    get:
      operationId: getMachineWork
      summary: Read the machine's newest cleaning, reboot, power-cycle or reimage, with its output
      tags: [Machines]
      responses:
        "200":
          description: The operation
          content: { application/json: { schema: { $ref: "#/components/schemas/Operation" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines/{machine}/clean:
    parameters: [$ref: "#/components/parameters/machine"]
    post:
      operationId: cleanMachine
      summary: Remove what a cluster left on a machine that is not in use, and free it
      description: Follow the operation at the machine's `work`.
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines/{machine}/reboot:
    parameters: [$ref: "#/components/parameters/machine"]
    post:
      operationId: rebootMachine
      summary: Reboot a machine that is not in use
      description: Follow the operation at the machine's `work`.
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines/{machine}/power-cycle:
    parameters: [$ref: "#/components/parameters/machine"]
    post:
      operationId: powerCycleMachine
      summary: Run the site's power-cycle command, even if a cluster is using the machine
      description: Follow the operation at the machine's `work`.
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/machines/{machine}/reimage:
    parameters: [$ref: "#/components/parameters/machine"]
    post:
      operationId: reimageMachine
      summary: Run the site's reimage command on a machine that is not in use
      description: >-
        `erases` names the files that the machine keeps for others. The operation fails, and erases nothing, if it finds
        more. Follow it at the machine's `work`.
      tags: [Machines]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200":
          description: What would be erased. Nothing has changed.
          content:
            application/json:
              schema: { allOf: [$ref: "#/components/schemas/Erasure", $ref: "#/components/schemas/DryRun"] }
        "202":
          description: Queued
          content:
            application/json:
              schema: { allOf: [$ref: "#/components/schemas/Erasure", $ref: "#/components/schemas/Accepted"] }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/nodes:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: listNodes
      summary: List the workers, with their state and health
      tags: [Nodes]
      parameters:
        - { name: state, in: query, schema: { type: string, examples: [Idle] } }
        - { name: health, in: query, schema: { type: string, examples: [XID Error] } }
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: One page; without `limit`, all
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Node" } }
                  auto_drain: { type: boolean }
                  snapshot: { $ref: "#/components/schemas/Snapshot" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/nodes/{node}:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/node"]
    get:
      operationId: getNode
      summary: Read a worker, with each GPU, its jobs and its XID history
      tags: [Nodes]
      responses:
        "200":
          description: The worker
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NodeInFull"
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/nodes/{node}/drain:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/node"]
    post:
      operationId: drainNode
      summary: Keep new jobs off a worker
      tags: [Nodes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties: { reason: { type: string, maxLength: 200 } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/TaskAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/nodes/{node}/resume:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/node"]
    post:
      operationId: resumeNode
      summary: Return a worker to service
      description: 409 while auto-drain holds it for a GPU fault.
      tags: [Nodes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/TaskAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/nodes/{node}/reboot:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/node"]
    post:
      operationId: rebootNode
      summary: Drain, reboot and check a worker
      description: By default it waits for jobs. With `now` they are requeued, or cancelled where they cannot be.
      tags: [Nodes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties: { when: { enum: [wait, now], default: wait } }
      responses:
        "200":
          description: Nothing has changed; the jobs that run there
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/DryRun"]
                properties: { jobs: { type: array, items: { $ref: "#/components/schemas/NodeJob" } } }
        "202":
          description: Queued
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Accepted"]
                properties: { jobs: { type: array, items: { $ref: "#/components/schemas/NodeJob" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/auto-drain:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    put:
      operationId: setAutoDrain
      summary: Switch the draining of workers with GPU faults on or off
      tags: [Nodes]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [enabled]
              properties: { enabled: { type: boolean } }
      responses:
        "200":
          description: The setting
          content:
            application/json:
              schema:
                type: object
                properties: { enabled: { type: boolean } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/usage:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listUsage
      summary: GPU-hours and cost
      tags: [Usage]
      parameters:
        - { name: by, in: query, schema: { enum: [cluster, group, member, month], default: cluster } }
        - { name: month, in: query, description: "Without it, all time.", schema: { type: string, examples: ["2030-01"] } }
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/Usage" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/usage.csv:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: exportUsage
      summary: GPU-hours and cost, as CSV
      tags: [Usage]
      parameters:
        - { name: by, in: query, schema: { enum: [cluster, group, member, month], default: cluster } }
        - { name: month, in: query, description: "Without it, all time.", schema: { type: string, examples: ["2030-01"] } }
      responses:
        "200":
          description: The file
          content: { text/csv: { schema: { type: string } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/usage/wasteful-jobs:
    parameters: [$ref: "#/components/parameters/project"]
    get:
      operationId: listWastefulJobs
      summary: The 100 jobs with the most GPU-hours measured and not busy
      tags: [Usage]
      parameters:
        - { name: month, in: query, description: "Without it, all time.", schema: { type: string, examples: ["2030-01"] } }
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/WastefulJob" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/overview:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: getOverview
      summary: GPUs, jobs, health, partitions and hand-made settings of a running cluster
      tags: [Jobs]
      responses:
        "200":
          description: From the last snapshot
          content: { application/json: { schema: { $ref: "#/components/schemas/Overview" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/jobs:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: listJobs
      summary: List the queue, or the finished runs, which outlive the cluster
      tags: [Jobs]
      parameters:
        - { name: view, in: query, schema: { enum: [queue, history], default: queue } }
        - { name: state, in: query, schema: { type: string, maxLength: 200 } }
        - { name: user, in: query, schema: { type: string, maxLength: 200 } }
        - { name: partition, in: query, schema: { type: string, maxLength: 200 } }
        - { name: node, in: query, schema: { type: string, maxLength: 200 } }
        - { name: q, in: query, schema: { type: string, maxLength: 200 } }
        - { name: sort, in: query, schema: { enum: [id, name, user, partition, state, gpus, time] } }
        - { name: order, in: query, schema: { enum: [asc, desc] } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: From the last snapshot
          content: { application/json: { schema: { $ref: "#/components/schemas/JobPage" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/job"
      - $ref: "#/components/parameters/submittedAt"
    get:
      operationId: getJob
      summary: One job, with its earlier runs and its GPU use
      tags: [Jobs]
      responses:
        "200":
          description: From the last snapshot
          content: { application/json: { schema: { $ref: "#/components/schemas/Job" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/output:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/job"
      - $ref: "#/components/parameters/submittedAt"
    post:
      operationId: readJobOutput
      summary: Read the last 64 KiB of a job's output, which becomes the task's `output`
      tags: [Jobs]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/TaskAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/cancel:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/job"
      - $ref: "#/components/parameters/submittedAt"
    post:
      operationId: cancelJob
      summary: Cancel a job
      description: The first part of a heterogeneous job takes every part with it, as it does for Requeue.
      tags: [Jobs]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                whole_array: { type: boolean, description: "Every task of the job's array." }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/TaskAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/hold:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/job"
      - $ref: "#/components/parameters/submittedAt"
    post:
      operationId: holdJob
      summary: Keep a pending job from starting
      tags: [Jobs]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                whole_array: { type: boolean, description: "Every task of the job's array." }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/TaskAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/release:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/job"
      - $ref: "#/components/parameters/submittedAt"
    post:
      operationId: releaseJob
      summary: Let a held job start
      tags: [Jobs]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                whole_array: { type: boolean, description: "Every task of the job's array." }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/TaskAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/requeue:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/job"
      - $ref: "#/components/parameters/submittedAt"
    post:
      operationId: requeueJob
      summary: End a batch job and queue it again
      tags: [Jobs]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/TaskAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/time-limit:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/job"
      - $ref: "#/components/parameters/submittedAt"
    post:
      operationId: setJobTimeLimit
      summary: Change a job's time limit
      tags: [Jobs]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                time_limit: { type: string, description: "As Slurm writes it: 90, 30:00, 2-12 or UNLIMITED." }
                end_now: { type: boolean, description: "Accepts a limit that the job has already passed." }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/TaskAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/monitoring:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: getMonitoring
      summary: Read a cluster's or a worker's figures over time
      tags: [Monitoring]
      parameters:
        - { name: node, in: query, description: "Without it, the whole cluster.", schema: { type: string } }
        - { name: range, in: query, schema: { enum: [1h, 6h, 24h, 7d, 30d], default: 1h } }
        - { name: from, in: query, description: In place of `range`., schema: { type: string, format: date-time } }
        - { name: to, in: query, description: "Without it, now.", schema: { type: string, format: date-time } }
      responses:
        "200":
          description: Point N of each series starts N steps after `from`. Null is no data.
          content:
            application/json:
              schema:
                type: object
                required: [from, to, step_seconds, series, events]
                properties:
                  from: { $ref: "#/components/schemas/Time" }
                  to: { $ref: "#/components/schemas/Time" }
                  step_seconds: { type: integer }
                  simulated_gpus: { type: boolean }
                  series:
                    type: object
                    description: "`utilisation` and `memory` are per cent, `temperature` and `hottest` Celsius, and `power` watts for each GPU."
                    propertyNames:
                      enum: [utilisation, memory, temperature, hottest, power, jobs_running, jobs_pending, nodes_available, nodes_unavailable, gpus_allocated, gpus]
                    additionalProperties: { type: array, items: { type: [number, "null"] } }
                  events:
                    type: array
                    items:
                      type: object
                      properties:
                        at: { $ref: "#/components/schemas/Time" }
                        kind: { enum: [xid, reboot, operation] }
                        text: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/container-runtimes:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: getContainerRuntimes
      summary: Read which container runtimes were found on the login node and the workers
      tags: [Containers]
      responses:
        "200":
          description: As of the last creation, change of workers or image, or Reconfigure
          content: { application/json: { schema: { $ref: "#/components/schemas/ContainerRuntimes" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/containers:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: listContainerImages
      summary: List the container images that are cached on the cluster's volumes
      tags: [Containers]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties: { items: { type: array, items: { $ref: "#/components/schemas/ContainerImage" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: cacheContainerImage
      summary: Import a container image onto a read-write volume
      description: A repeat with the same name and source fetches nothing.
      tags: [Containers]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, source]
              properties:
                name: { type: string, maxLength: 50 }
                source: { type: string, maxLength: 500, description: "A registry reference, or an archive's path on a volume." }
                volume: { type: string, description: "Without it, the first that is read-write." }
      responses:
        "200":
          description: Nothing has changed
          content: { application/json: { schema: { $ref: "#/components/schemas/DryRun" } } }
        "202":
          description: Queued
          content: { application/json: { schema: { $ref: "#/components/schemas/Accepted" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/containers/{id}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - { name: id, in: path, required: true, schema: { type: integer } }
    delete:
      operationId: forgetContainerImage
      summary: Take a cached image off the list. Its files stay
      tags: [Containers]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200":
          description: Nothing has changed
          content: { application/json: { schema: { $ref: "#/components/schemas/DryRun" } } }
        "204": { description: Removed }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/update-ssh-keys:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: updateSshKeys
      summary: Make the chosen keys root's only ones
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [ssh_keys]
              properties:
                ssh_keys: { type: array, minItems: 1, items: { type: string } }
                when: { $ref: "#/components/schemas/When" }
      responses:
        "200": { $ref: "#/components/responses/ChangeDryRun" }
        "202": { $ref: "#/components/responses/ChangeAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/update-image:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: updateImage
      summary: Roll the cluster to another image, node by node
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [image]
              properties:
                image: { type: string }
                when: { $ref: "#/components/schemas/When" }
      responses:
        "200": { $ref: "#/components/responses/ChangeDryRun" }
        "202": { $ref: "#/components/responses/ChangeAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/scale:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: scaleCluster
      summary: Add or remove workers
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                workers: { type: integer, minimum: 1, description: The size wanted. It may be left out where `remove` is given. }
                remove: { type: array, items: { type: string }, description: The workers to remove. Idle ones are chosen otherwise. }
                when: { $ref: "#/components/schemas/When" }
      responses:
        "200": { $ref: "#/components/responses/ChangeDryRun" }
        "202": { $ref: "#/components/responses/ChangeAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/restart-workers:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: restartWorkers
      summary: Restart slurmd and munge on every worker
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                when: { $ref: "#/components/schemas/When" }
      responses:
        "200": { $ref: "#/components/responses/ChangeDryRun" }
        "202": { $ref: "#/components/responses/ChangeAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/restart-cluster:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: restartCluster
      summary: Restart the services of every node
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                when: { $ref: "#/components/schemas/When" }
      responses:
        "200": { $ref: "#/components/responses/ChangeDryRun" }
        "202": { $ref: "#/components/responses/ChangeAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/restart-login:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: restartLogin
      summary: Restart sshd and munge on the login node
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                when: { $ref: "#/components/schemas/When" }
      responses:
        "200": { $ref: "#/components/responses/ChangeDryRun" }
        "202": { $ref: "#/components/responses/ChangeAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/reconfigure:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: reconfigureCluster
      summary: Apply the stored settings again
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                when: { $ref: "#/components/schemas/When" }
      responses:
        "200": { $ref: "#/components/responses/ChangeDryRun" }
        "202": { $ref: "#/components/responses/ChangeAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/nodes/{node}/replace:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", { name: node, in: path, required: true, schema: { type: string } }]
    post:
      operationId: replaceNode
      summary: Give a worker another machine under the same name
      tags: [Clusters]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                when: { $ref: "#/components/schemas/When" }
      responses:
        "200": { $ref: "#/components/responses/ChangeDryRun" }
        "202": { $ref: "#/components/responses/ChangeAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/actions/configure:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: configureSlurm
      summary: Change the Slurm configuration (admins)
      description: >-
        A missing key keeps its value, and empty text removes it. Slurm's own verdict comes with the operation. 409 where nothing differs, where another version is being applied, and where `base_version` is no longer in force.
      tags: [Slurm configuration]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content:
          application/json:
            schema:
              allOf: [$ref: "#/components/schemas/SlurmTexts", $ref: "#/components/schemas/SlurmChangeOptions"]
              type: object
              properties:
                partitions:
                  type: array
                  maxItems: 50
                  items: { $ref: "#/components/schemas/Partition" }
                  description: All of them but the managed one. One that is left out is deleted.
      responses:
        "200": { $ref: "#/components/responses/SlurmDryRun" }
        "202": { $ref: "#/components/responses/SlurmAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/configuration:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: getSlurmConfiguration
      summary: Read the Slurm configuration in force (admins)
      tags: [Slurm configuration]
      responses:
        "200": { $ref: "#/components/responses/SlurmVersion" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/configuration/versions:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: listSlurmVersions
      summary: List every version of the Slurm configuration, newest first (admins)
      tags: [Slurm configuration]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: A page of versions
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                type: object
                properties: { items: { type: array, items: { $ref: "#/components/schemas/SlurmVersionInBrief" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/configuration/versions/{id}:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/id"]
    get:
      operationId: getSlurmVersion
      summary: Read one version, with what it changed; 0 is the empty one (admins)
      tags: [Slurm configuration]
      responses:
        "200": { $ref: "#/components/responses/SlurmVersion" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/configuration/versions/{id}/restore:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/id"]
    post:
      operationId: restoreSlurmVersion
      summary: Apply an earlier version again, as a new one (admins)
      tags: [Slurm configuration]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/SlurmChangeOptions" } } }
      responses:
        "200": { $ref: "#/components/responses/SlurmDryRun" }
        "202": { $ref: "#/components/responses/SlurmAccepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/members:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: listMembers
      summary: List members
      tags: [Members]
      parameters: [$ref: "#/components/parameters/q", $ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Member" } }
                  lagging_nodes: { type: array, items: { type: string }, description: Nodes that missed a change }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: createMember
      summary: Create a member
      tags: [Members]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/MemberRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/MemberChanged" }
        "202": { $ref: "#/components/responses/MemberChanged" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/import-members:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    post:
      operationId: importMembers
      summary: Create members from a CSV file, all or none
      description: A dry run is the preview.
      tags: [Members]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { text/csv: { schema: { type: string, maxLength: 524288 } } }
      responses:
        "200": { $ref: "#/components/responses/MembersImported" }
        "202": { $ref: "#/components/responses/MembersImported" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/members/{login}:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/login"]
    get:
      operationId: getMember
      summary: Get a member
      tags: [Members]
      responses:
        "200":
          description: Found
          content: { application/json: { schema: { $ref: "#/components/schemas/Member" } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: updateMember
      summary: Change a member
      tags: [Members]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/MemberChange" } } }
      responses:
        "200": { $ref: "#/components/responses/MemberChanged" }
        "202": { $ref: "#/components/responses/MemberChanged" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/members/{login}/disable:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/login"]
    post:
      operationId: disableMember
      summary: End a member's access and sessions
      tags: [Members]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { type: object, required: [jobs], properties: { jobs: { enum: [finish, cancel] } } } } }
      responses:
        "200": { $ref: "#/components/responses/MemberChanged" }
        "202": { $ref: "#/components/responses/MemberChanged" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/members/{login}/remove:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/login"]
    post:
      operationId: removeMember
      summary: Remove a member, and keep their files
      tags: [Members]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { type: object, required: [jobs], properties: { jobs: { enum: [finish, cancel] } } } } }
      responses:
        "200": { $ref: "#/components/responses/MemberChanged" }
        "202": { $ref: "#/components/responses/MemberChanged" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/members/{login}/enable:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/login"]
    post:
      operationId: enableMember
      summary: Let a member in again
      tags: [Members]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/MemberChanged" }
        "202": { $ref: "#/components/responses/MemberChanged" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/groups:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster"]
    get:
      operationId: listMemberGroups
      summary: List groups
      tags: [Members]
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                allOf: [$ref: "#/components/schemas/Page"]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/MemberGroup" } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: createMemberGroup
      summary: Create a group
      tags: [Members]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/MemberGroupRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/MemberGroupChanged" }
        "202": { $ref: "#/components/responses/MemberGroupChanged" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/groups/{group}:
    parameters: [$ref: "#/components/parameters/project", $ref: "#/components/parameters/cluster", $ref: "#/components/parameters/group"]
    get:
      operationId: getMemberGroup
      summary: Get a group
      tags: [Members]
      responses:
        "200":
          description: Found
          content: { application/json: { schema: { $ref: "#/components/schemas/MemberGroup" } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: updateMemberGroup
      summary: Change a group's limits
      tags: [Members]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/MemberGroupLimits" } } }
      responses:
        "200": { $ref: "#/components/responses/MemberGroupChanged" }
        "202": { $ref: "#/components/responses/MemberGroupChanged" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteMemberGroup
      summary: Delete a group
      tags: [Members]
      parameters: [$ref: "#/components/parameters/dryRun", $ref: "#/components/parameters/idempotencyKey"]
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/volumes:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
    get:
      operationId: listMounts
      summary: List the cluster's mounts
      tags: [Volumes]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: By path
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties: { items: { type: array, items: { $ref: "#/components/schemas/ClusterMount" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: mountVolume
      summary: Mount a volume on every node
      description: The operation fails, and changes no node, where the path holds files.
      tags: [Volumes]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Mount" }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/volumes/{name}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/entryName"
    delete:
      operationId: unmountVolume
      summary: Unmount a volume from every node
      description: 409 for the last volume and the one with the homes. The operation fails, naming the processes, where it is in use.
      tags: [Volumes]
      parameters:
        - { name: mount_path, in: query, description: Needed where the volume is mounted more than once, schema: { type: string } }
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/addresses:
    parameters:
      - $ref: "#/components/parameters/project"
    get:
      operationId: listAddresses
      summary: List the project's addresses
      tags: [Network]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: Public ones first
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties: { items: { type: array, items: { $ref: "#/components/schemas/Address" } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: reserveNewAddress
      summary: Reserve a free public address of a site
      tags: [Network]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [site], properties: { site: { type: string } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "201":
          description: Reserved
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Address" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/address-pools:
    parameters:
      - $ref: "#/components/parameters/project"
    get:
      operationId: listAddressPools
      summary: List the ranges that each site hands out
      tags: [Network]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: By site
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties: { items: { type: array, items: { $ref: "#/components/schemas/AddressPool" } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/addresses/{id}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/id"
    get:
      operationId: getAddress
      summary: Read an address
      tags: [Network]
      responses:
        "200":
          description: The address
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Address" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: releaseAddress
      summary: Release a Reserved address
      description: One that a cluster has stays there, as Floating.
      tags: [Network]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/addresses/{id}/reserve:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/id"
    post:
      operationId: reserveAddress
      summary: Reserve a cluster's Floating address
      tags: [Network]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200":
          description: Reserved
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Address" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/network:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
    get:
      operationId: getNetwork
      summary: Read the cluster's addresses and security groups
      tags: [Network]
      responses:
        "200":
          description: As of now
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ClusterNetwork" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/network/public-ip:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
    post:
      operationId: attachPublicIp
      summary: Attach a Reserved address in place of the present one
      description: Without `address`, a login node that has no public address gets a Floating one.
      tags: [Network]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        content:
          application/json:
            schema: { type: object, properties: { address: { type: string } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: detachPublicIp
      summary: Detach the Reserved address
      description: A Floating address takes its place, if the site has one left.
      tags: [Network]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/network/vpc-ip:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
    post:
      operationId: attachVpcIp
      summary: Attach a free private address
      tags: [Network]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: detachVpcIp
      summary: Detach the private address
      tags: [Network]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/network/apply:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
    post:
      operationId: applyAddresses
      summary: Try again to attach and detach what failed
      tags: [Network]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/security-groups:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
    post:
      operationId: attachSecurityGroup
      summary: Attach a security group
      tags: [Security groups]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [name], properties: { name: { type: string } } }
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/security-groups/{group}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/group"
    delete:
      operationId: detachSecurityGroup
      summary: Detach a security group
      description: 409 for the last group with port 22.
      tags: [Security groups]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "202": { $ref: "#/components/responses/Accepted" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/alerts:
    parameters:
      - $ref: "#/components/parameters/project"
    get:
      operationId: listAlerts
      summary: List the alerts that fire, or those that have ended
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/alertState"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": { $ref: "#/components/responses/AlertPage" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/alerts:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
    get:
      operationId: listClusterAlerts
      summary: List a cluster's alerts
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/alertState"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": { $ref: "#/components/responses/AlertPage" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/alerts/{id}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/id"
    get:
      operationId: getAlert
      summary: Read an alert
      tags: [Alerts]
      responses:
        "200": { $ref: "#/components/responses/Alert" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/alerts/{id}/silence:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/id"
    post:
      operationId: silenceAlert
      summary: Silence an alert, or lift its silence
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/AlertSilence" } } }
      responses:
        "200": { $ref: "#/components/responses/Alert" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/alert-rules:
    parameters:
      - $ref: "#/components/parameters/project"
    get:
      operationId: listAlertRules
      summary: List the alert rules
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": { $ref: "#/components/responses/AlertRulePage" }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: createAlertRule
      summary: Create an alert rule
      description: It needs `name` and `signal`.
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/AlertRuleRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/AlertRule" }
        "201": { $ref: "#/components/responses/AlertRule" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/alert-rules/{rule}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/alertRule"
    get:
      operationId: getAlertRule
      summary: Read an alert rule
      tags: [Alerts]
      responses:
        "200": { $ref: "#/components/responses/AlertRule" }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: changeAlertRule
      summary: Change an alert rule
      description: What is left out stays as it is.
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/AlertRuleRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/AlertRule" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteAlertRule
      summary: Delete an alert rule, and end its alerts
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/alert-rules:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
    get:
      operationId: listAttachedAlertRules
      summary: List the rules that are attached to a cluster
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": { $ref: "#/components/responses/AlertRulePage" }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: attachAlertRules
      summary: Attach rules to a cluster
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/AlertAttachment" } } }
      responses:
        "200": { $ref: "#/components/responses/AlertRulePage" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/clusters/{cluster}/alert-rules/{rule}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/cluster"
      - $ref: "#/components/parameters/alertRule"
    delete:
      operationId: detachAlertRule
      summary: Detach a rule, and end its alerts there
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/alert-channels:
    parameters:
      - $ref: "#/components/parameters/project"
    get:
      operationId: listAlertChannels
      summary: List the channels
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": { $ref: "#/components/responses/AlertChannelPage" }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: createAlertChannel
      summary: Create a channel
      description: It needs `name`, `kind`, and `recipients` or `url`. Only this answer has a webhook's `secret`.
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/AlertChannelRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/AlertChannel" }
        "201": { $ref: "#/components/responses/AlertChannel" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/alert-channels/{channel}:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/alertChannel"
    get:
      operationId: getAlertChannel
      summary: Read a channel
      tags: [Alerts]
      responses:
        "200": { $ref: "#/components/responses/AlertChannel" }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: changeAlertChannel
      summary: Change a channel
      description: What is left out stays as it is.
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/AlertChannelRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/AlertChannel" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteAlertChannel
      summary: Delete a channel, with its waiting messages and its log
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/DryRun" }
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/alert-channels/{channel}/test:
    parameters:
      - $ref: "#/components/parameters/project"
      - $ref: "#/components/parameters/alertChannel"
    post:
      operationId: testAlertChannel
      summary: Queue a test message
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "200": { $ref: "#/components/responses/AlertChannel" }
        "202": { $ref: "#/components/responses/AlertChannel" }
        default: { $ref: "#/components/responses/Problem" }

  /api/v1/projects/{project}/alert-deliveries:
    parameters:
      - $ref: "#/components/parameters/project"
    get:
      operationId: listAlertDeliveries
      summary: Read the delivery log, newest first
      tags: [Alerts]
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": { $ref: "#/components/responses/AlertDeliveryPage" }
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
    user: { name: user, in: path, required: true, schema: { type: string } }
    group: { name: group, in: path, required: true, schema: { type: string } }
    auditActor: { name: actor, in: query, schema: { type: string } }
    auditAction: { name: action, in: query, description: An action or its first part, schema: { type: string } }
    auditFrom: { name: from, in: query, description: A time or a day in UTC, schema: { type: string } }
    auditUntil: { name: until, in: query, description: A time or a whole day in UTC, schema: { type: string } }
    machine: { name: machine, in: path, required: true, schema: { type: string } }
    entryName: { name: name, in: path, required: true, schema: { type: string } }
    fileName: { name: file, in: path, required: true, schema: { type: string } }
    node: { name: node, in: path, required: true, schema: { type: string } }
    job: { name: job, in: path, required: true, schema: { type: string }, description: "Such as 812, 812_4 or 812+1." }
    submittedAt:
      name: submitted_at
      in: query
      schema: { type: string, format: date-time }
      description: The `submitted_at` of any of the job's runs. Without it, an id that Slurm has used twice means the newer job.
    login: { name: login, in: path, required: true, schema: { type: string } }
    alertRule: { name: rule, in: path, required: true, schema: { type: string } }
    alertChannel: { name: channel, in: path, required: true, schema: { type: string } }
    alertState: { name: state, in: query, schema: { enum: [firing, ended], default: firing } }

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
    Machine:
      description: The machine as it now stands
      content: { application/json: { schema: { $ref: "#/components/schemas/Machine" } } }
    Registration:
      description: The new machines; after a dry run, as they would be
      content:
        application/json:
          schema:
            type: object
            required: [items, ignored_columns]
            properties:
              items: { type: array, items: { $ref: "#/components/schemas/Machine" } }
              ignored_columns: { type: array, items: { type: string } }
    TaskAccepted:
      description: Started; poll the task
      content:
        application/json:
          schema: { type: object, required: [task], properties: { task: { type: integer } } }
    ChangeDryRun:
      description: What would happen. Nothing has changed.
      content:
        application/json:
          schema:
            allOf: [$ref: "#/components/schemas/Cluster", $ref: "#/components/schemas/DryRun"]
            required: [preview]
            properties: { preview: { $ref: "#/components/schemas/ChangePreview" } }
    ChangeAccepted:
      description: Queued; the cluster as it now stands, and what will happen
      content:
        application/json:
          schema:
            allOf: [$ref: "#/components/schemas/Cluster", $ref: "#/components/schemas/Accepted"]
            required: [preview]
            properties: { preview: { $ref: "#/components/schemas/ChangePreview" } }
    SlurmDryRun:
      description: What would happen. Nothing has changed.
      content:
        application/json:
          schema: { allOf: [$ref: "#/components/schemas/SlurmPreview", $ref: "#/components/schemas/DryRun"] }
    SlurmAccepted:
      description: Queued
      content:
        application/json:
          schema: { allOf: [$ref: "#/components/schemas/SlurmPreview", $ref: "#/components/schemas/Accepted"] }
    SlurmVersion:
      description: The version
      content:
        application/json:
          schema:
            allOf: [$ref: "#/components/schemas/SlurmVersionInBrief", $ref: "#/components/schemas/SlurmTexts"]
            type: object
            required: [partitions, diff]
            properties:
              partitions: { type: array, items: { $ref: "#/components/schemas/Partition" } }
              diff: { $ref: "#/components/schemas/SlurmDiff" }
    MemberChanged:
      description: As it will stand. A dry run answers 200 and has no `operation`.
      content:
        application/json:
          schema:
            allOf: [$ref: "#/components/schemas/Member"]
            properties: { operation: { type: integer }, dry_run: { const: true } }
    MemberGroupChanged:
      description: As it will stand. A dry run answers 200 and has no `operation`.
      content:
        application/json:
          schema:
            allOf: [$ref: "#/components/schemas/MemberGroup"]
            properties: { operation: { type: integer }, dry_run: { const: true } }
    MembersImported:
      description: As it will stand. A dry run answers 200 and has no `operation`.
      content:
        application/json:
          schema:
            allOf: [$ref: "#/components/schemas/MemberImport"]
            properties: { operation: { type: integer }, dry_run: { const: true } }
    Alert:
      description: The alert
      content: { application/json: { schema: { $ref: "#/components/schemas/Alert" } } }
    AlertPage:
      description: One page
      content:
        application/json:
          schema:
            allOf: [$ref: "#/components/schemas/Page"]
            properties: { items: { type: array, items: { $ref: "#/components/schemas/Alert" } } }
    AlertRule:
      description: The rule
      content: { application/json: { schema: { $ref: "#/components/schemas/AlertRule" } } }
    AlertRulePage:
      description: One page
      content:
        application/json:
          schema:
            allOf: [$ref: "#/components/schemas/Page"]
            properties: { items: { type: array, items: { $ref: "#/components/schemas/AlertRule" } } }
    AlertChannel:
      description: The channel
      content: { application/json: { schema: { $ref: "#/components/schemas/AlertChannel" } } }
    AlertChannelPage:
      description: One page
      content:
        application/json:
          schema:
            allOf: [$ref: "#/components/schemas/Page"]
            properties: { items: { type: array, items: { $ref: "#/components/schemas/AlertChannel" } } }
    AlertDeliveryPage:
      description: One page
      content:
        application/json:
          schema:
            allOf: [$ref: "#/components/schemas/Page"]
            properties: { items: { type: array, items: { $ref: "#/components/schemas/AlertDelivery" } } }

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
      required: [name, workers, ssh_keys, volumes, security_groups]
      properties:
        name: { type: string, maxLength: 50, pattern: "^[a-z]([a-z0-9-]*[a-z0-9])?$" }
        image: { type: string, description: "A version's name. Without it, the first that suits the plan." }
        plan: { type: string, description: Required unless `private_cluster` is given. }
        private_cluster: { type: string, description: Takes the workers from this reserved capacity. }
        term:
          type: [string, integer]
          description: '"on-demand" (the default), or a term that the plan offers, by name or in months.'
          examples: [3-month, 12]
        workers: { type: integer, minimum: 1, maximum: 256 }
        ssh_keys: { type: array, minItems: 1, maxItems: 50, items: { type: string } }
        volumes: { type: array, minItems: 1, maxItems: 16, items: { $ref: "#/components/schemas/Mount" } }
        security_groups:
          type: array
          minItems: 1
          maxItems: 16
          items: { type: string }
          description: One of them must let TCP 22 in.
        lifecycle_script:
          type: string
          description: Runs once as root on every node. Line 1 is a shebang. At most 64 KiB.
        slurm: { $ref: "#/components/schemas/SlurmTexts" }
    ClusterInBrief:
      type: object
      required: [name, status, plan, private_cluster, simulated_gpus, image, workers, ssh, created_by, created_at]
      properties:
        name: { type: string }
        status:
          enum: [Creating, Initializing Worker Nodes, Running, Failed, Terminating, Deleting, Terminated]
        plan: { type: string }
        private_cluster: { type: [string, "null"] }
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
      required: [ssh_keys, volumes, security_groups, billing, has_lifecycle_script, versions, actions]
      properties:
        ssh_keys: { type: array, items: { type: string } }
        volumes: { type: array, items: { $ref: "#/components/schemas/Mount" } }
        security_groups: { type: array, items: { type: string } }
        billing:
          type: object
          description: How it is billed now, or was when it ended.
          required: [plan_type, term, private_cluster, currency, node_hourly, hourly, prepaid, ends_at]
          properties:
            plan_type: { enum: [on-demand, committed, private-cluster] }
            term: { type: [string, "null"] }
            private_cluster: { type: [string, "null"] }
            currency: { type: string }
            node_hourly: { $ref: "#/components/schemas/Money" }
            hourly: { $ref: "#/components/schemas/Money" }
            prepaid: { $ref: "#/components/schemas/Money" }
            ends_at: { $ref: "#/components/schemas/Time" }
        has_lifecycle_script: { type: boolean }
        confines_jobs:
          type: [boolean, "null"]
          description: Whether cgroups hold jobs to their CPUs, memory and GPUs. Null until it has its machines.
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
        note: { type: [string, "null"], description: What it waits for or what it chose }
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
              exit_code: { type: [integer, "null"], description: "Null while the script runs, and where it was stopped." }
              output: { type: string, description: "Its last 32 KiB; 8 KiB while it runs." }
    LifecycleScript:
      type: object
      required: [lifecycle_script, skip_lifecycle_script]
      properties:
        lifecycle_script: { type: [string, "null"], description: As the nodes get it; null where there is none. }
        skip_lifecycle_script: { type: boolean }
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
      required: [name, title, site, cpus, memory_mib, gpus, simulated_gpus, free_nodes, hourly_price, terms]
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
        unavailable: { type: [string, "null"], description: "Why no node can be had just now, however many are free." }
        hourly_price: { type: string }
        terms: { type: array, items: { type: integer } }
    Image:
      type: object
      required: [name, family, os, release, slurm_version, providers, gpu, untested, latest]
      properties:
        name: { type: string }
        family: { type: string }
        os: { enum: [debian, ubuntu] }
        release: { type: string }
        slurm_version: { type: string }
        providers: { type: array, items: { type: string } }
        gpu: { type: boolean }
        untested: { type: boolean }
        latest: { type: boolean }
    Volume:
      type: object
      description: Only operators get the fields from mount_type on.
      required: [name, kind, site, read_only, health, mounts]
      properties:
        name: { type: string }
        kind: { enum: [pfs, sfs, dataset] }
        site: { type: string }
        read_only: { type: boolean }
        health: { $ref: "#/components/schemas/VolumeHealth" }
        mounts: { type: array, items: { $ref: "#/components/schemas/VolumeMount" } }
        mount_type: { type: [string, "null"] }
        source: { type: [string, "null"] }
        mount_options: { type: [string, "null"] }
        folder: { type: [string, "null"] }
        checked_on: { type: [string, "null"] }
        projects: { type: array, items: { type: string } }
        export_to: { type: array, items: { type: string } }
    SecurityGroup:
      type: object
      required: [name, description, allows_ssh, rules, clusters]
      properties:
        name: { type: string }
        description: { type: string }
        allows_ssh: { type: boolean }
        rules: { type: array, items: { $ref: "#/components/schemas/SecurityRule" } }
        clusters: { type: array, items: { $ref: "#/components/schemas/SecurityGroupUse" } }
    ProjectRequest:
      type: object
      required: [name]
      properties:
        name: { type: string, maxLength: 50 }
    ProjectPerson:
      type: object
      required: [name, role, state]
      properties:
        name: { type: string }
        role: { enum: [viewer, researcher, admin], description: The higher of the role given by hand and group_role }
        group_role: { enum: [viewer, researcher, admin, null], description: What their groups give them }
        state: { enum: [active, invited, disabled] }
        link: { type: string, description: Only in the answer that makes it }
    ProjectPersonRequest:
      type: object
      required: [name, role]
      properties:
        name: { type: string, maxLength: 50 }
        role: { enum: [viewer, researcher, admin] }
        invite: { type: boolean, default: false, description: Makes a new account and its link }
    RoleRequest:
      type: object
      required: [role]
      properties:
        role: { enum: [viewer, researcher, admin] }
    Person:
      type: object
      required: [name, state, operator, created_at, link_expires_at]
      properties:
        name: { type: string }
        state: { enum: [active, invited, disabled] }
        operator: { type: boolean }
        operator_by_group: { type: boolean, description: An operator through a group alone }
        single_sign_on: { type: boolean }
        created_at: { type: string }
        link_expires_at: { type: [string, "null"] }
        link: { type: string, description: Only in the answer that makes it }
    PersonRequest:
      type: object
      required: [name]
      properties:
        name: { type: string, maxLength: 50 }
        operator: { type: boolean, default: false }
    PersonChange:
      type: object
      properties:
        disabled: { type: boolean }
        operator: { type: boolean }
    SingleSignOn:
      type: object
      required: [issuer, client_id, groups_claim, redirect_uri]
      properties:
        issuer: { type: [string, "null"], description: Null while single sign-on is off }
        client_id: { type: [string, "null"] }
        groups_claim: { type: [string, "null"] }
        redirect_uri: { type: string, description: To register at the provider }
    GroupMapping:
      type: object
      required: [id, group, role, project, people]
      properties:
        id: { type: integer }
        group: { type: string }
        role: { enum: [viewer, researcher, admin, operator] }
        project: { type: [string, "null"] }
        people: { type: integer, description: How many were in the group at their last sign-in }
    GroupMappingRequest:
      type: object
      required: [group, role]
      properties:
        group: { type: string, maxLength: 255, description: "As the provider spells it, or * for everybody" }
        role: { enum: [viewer, researcher, admin, operator] }
        project: { type: string, description: For every role but operator }
    Account:
      type: object
      required: [name, operator]
      properties:
        name: { type: string }
        operator: { type: boolean }
    PasswordChange:
      type: object
      required: [old_password, password]
      properties:
        old_password: { type: string }
        password: { type: string, minLength: 10, maxLength: 200 }
    ApiToken:
      type: object
      required: [id, name, created_at, expires_at, last_used_at, expired]
      properties:
        id: { type: integer }
        name: { type: string }
        created_at: { type: string }
        expires_at: { type: [string, "null"] }
        last_used_at: { type: [string, "null"] }
        expired: { type: boolean }
        token: { type: string, description: Only in the answer that makes it }
    ApiTokenRequest:
      type: object
      required: [name]
      properties:
        name: { type: string, maxLength: 100 }
        days: { type: integer, minimum: 1, maximum: 3650, default: 90 }
    AuditEntry:
      type: object
      required: [id, at, project, actor, action, subject, detail, address, request_id]
      properties:
        id: { type: integer }
        at: { type: string }
        project: { type: [string, "null"] }
        actor: { type: string }
        action: { type: string }
        subject: { type: string }
        detail: { type: [string, "null"] }
        address: { type: [string, "null"] }
        request_id: { type: [string, "null"] }
    SecurityGroupUse:
      type: object
      required: [name, rules, operation]
      properties:
        name: { type: string }
        rules: { enum: [unopened, applying, applied, failed] }
        operation: { type: [integer, "null"] }
    SecurityGroupRequest:
      type: object
      required: [name]
      properties:
        name: { type: string, maxLength: 50 }
        description: { type: string, maxLength: 200 }
    SecurityRule:
      type: object
      required: [id, protocol, first_port, last_port, source]
      properties:
        id: { type: integer }
        protocol: { enum: [tcp, udp, icmp, any] }
        first_port: { type: integer }
        last_port: { type: integer }
        source: { type: string, examples: [192.0.2.0/24] }
    SecurityRuleRequest:
      type: object
      required: [protocol, source]
      properties:
        protocol: { enum: [tcp, udp, icmp, any] }
        ports: { type: [string, integer], description: For tcp and udp, examples: [22, 8000-8100, all] }
        source: { type: string, maxLength: 100, examples: [192.0.2.7, "2001:db8::/32"] }
    Money: { type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$', description: 'An exact decimal, such as "12.50".' }
    MoneyInput:
      type: [string, number]
      description: A decimal of up to 40 characters, best as a string. A price has at most 4 decimals, an amount 2.
    Currency:
      type: object
      required: [currency]
      properties:
        currency: { type: string }
    Billing:
      type: object
      required: [currency, as_of, balance, set_aside, available, burn_rate, hours_left, warning, commitments]
      properties:
        currency: { type: string }
        as_of: { $ref: "#/components/schemas/Time" }
        balance: { $ref: "#/components/schemas/Money" }
        set_aside: { $ref: "#/components/schemas/Money" }
        available: { $ref: "#/components/schemas/Money" }
        burn_rate: { $ref: "#/components/schemas/Money" }
        hours_left: { type: [integer, "null"], description: Null where nothing is charged by the hour. }
        warning: { type: [string, "null"] }
        commitments: { type: array, items: { $ref: "#/components/schemas/Commitment" } }
    Commitment:
      type: object
      required: [cluster, plan, workers, term, prepaid, starts_at, ends_at]
      properties:
        cluster: { type: string }
        plan: { type: string }
        workers: { type: integer }
        term: { type: string }
        prepaid: { $ref: "#/components/schemas/Money" }
        starts_at: { $ref: "#/components/schemas/Time" }
        ends_at: { $ref: "#/components/schemas/Time" }
    Charge:
      type: object
      required: [month, name, type, plan, deleted, hourly_charges, term_charges, amount]
      properties:
        month: { type: string }
        name: { type: string }
        type: { enum: [cluster, private-cluster] }
        plan: { type: string }
        deleted: { type: boolean }
        hourly_charges: { $ref: "#/components/schemas/Money" }
        term_charges: { $ref: "#/components/schemas/Money" }
        amount: { $ref: "#/components/schemas/Money" }
    LedgerEntry:
      type: object
      required: [id, kind, subject, description, actor, amount, starts_at, ends_at]
      properties:
        id: { type: [integer, "null"], description: Null for a charge that is not posted yet. }
        kind: { enum: [grant, correction, on-demand, committed, reservation] }
        subject: { type: [string, "null"] }
        description: { type: [string, "null"] }
        actor: { type: [string, "null"] }
        amount: { $ref: "#/components/schemas/Money" }
        starts_at: { $ref: "#/components/schemas/Time" }
        ends_at: { $ref: "#/components/schemas/Time" }
    PrivateCluster:
      type: object
      required: [id, name, plan, simulated, nodes, used_nodes, free_nodes, hourly_price, hourly_total, created_at, ends_at, clusters]
      properties:
        id: { type: integer }
        name: { type: string }
        plan: { type: string }
        simulated: { type: boolean }
        nodes: { type: integer }
        used_nodes: { type: integer }
        free_nodes: { type: integer }
        hourly_price: { $ref: "#/components/schemas/Money" }
        hourly_total: { $ref: "#/components/schemas/Money" }
        created_at: { $ref: "#/components/schemas/Time" }
        ends_at: { $ref: "#/components/schemas/Time" }
        clusters: { type: array, items: { type: string } }
    MachineState: { enum: [free, in_use, maintenance, held, unaccepted, unchecked, failing] }
    MachineRequest:
      type: object
      properties:
        address: { type: string, description: "[user@]host[:port]; at registration also a hostlist" }
        name: { type: [string, "null"], description: The address where it is missing }
        port: { type: integer, default: 22 }
        user: { type: string, default: root }
        jump_host: { type: [string, "null"], description: "[user@]host[:port]" }
        site: { type: string, description: The plan's where it is missing }
        plan: { type: string, description: "A plan's name, or `service`" }
        switch: { type: [string, "null"] }
        node_address: { type: [string, "null"], description: The IP address that other nodes use }
        fingerprint: { type: [string, "null"], description: A host key with this fingerprint is accepted unasked }
        jump_fingerprint: { type: [string, "null"] }
        allow_console_host:
          type: boolean
          description: Accepts that a cluster's root on the console's own host can reach every other cluster
    Erasure:
      type: object
      required: [erases]
      properties:
        erases:
          type: object
          required: [volumes, exports]
          properties:
            volumes: { type: array, items: { type: string } }
            exports: { type: array, items: { type: string }, description: Exported folders and running file servers }
    Machine:
      type: object
      required: [name, state, address, port, user, site, plan, offered_key, checking, findings, hardware]
      properties:
        name: { type: string }
        state: { $ref: "#/components/schemas/MachineState" }
        address: { type: string }
        port: { type: integer }
        user: { type: string }
        jump_host: { type: [string, "null"] }
        site: { type: string }
        plan: { type: string }
        switch: { type: [string, "null"] }
        node_address: { type: [string, "null"], description: As given or else as discovered }
        allow_console_host: { type: boolean }
        fingerprint: { type: [string, "null"], description: Of the accepted host key }
        jump_fingerprint: { type: [string, "null"] }
        offered_key:
          type: [object, "null"]
          properties: { fingerprint: { type: string }, of: { enum: [machine, jump_host] }, changed: { type: boolean } }
        project: { type: [string, "null"] }
        cluster: { type: [string, "null"] }
        node: { type: [string, "null"] }
        maintenance_reason: { type: [string, "null"] }
        held_reason: { type: [string, "null"] }
        checking: { type: boolean }
        checked_at: { $ref: "#/components/schemas/Time" }
        findings:
          type: array
          items:
            type: object
            required: [check, severity, fault, fix]
            properties:
              check: { type: string }
              severity: { enum: [error, warning] }
              fault: { type: string }
              fix: { type: string }
        hardware:
          type: [object, "null"]
          properties:
            hostname: { type: [string, "null"] }
            os: { type: [string, "null"] }
            release: { type: [string, "null"] }
            cpus: { type: [integer, "null"] }
            memory_mib: { type: [integer, "null"] }
            gpus: { type: [integer, "null"], description: Null where they could not be counted }
            gpu_model: { type: [string, "null"] }
            gpu_memory_mib: { type: [integer, "null"] }
            gpu_driver: { type: [string, "null"] }
            rdma_devices: { type: array, items: { type: string } }
            confines_jobs: { type: boolean }
    Snapshot:
      type: object
      required: [taken_at, age_seconds, answering, fault, awaited]
      properties:
        taken_at: { $ref: "#/components/schemas/Time" }
        age_seconds: { type: [integer, "null"] }
        answering: { type: [boolean, "null"], description: "If false, the data is the last that was good." }
        fault: { type: [string, "null"] }
        awaited: { type: boolean, description: "A newer one is on its way: ask again shortly." }
    Task:
      type: object
      required: [id, state, node, output, error, created_at, finished_at]
      properties:
        id: { type: integer }
        state: { enum: [queued, running, succeeded, failed] }
        node: { type: string }
        output: { type: [string, "null"] }
        error: { type: [string, "null"] }
        created_at: { $ref: "#/components/schemas/Time" }
        finished_at: { $ref: "#/components/schemas/Time" }
    CatalogSite:
      type: object
      description: Adding one needs name, title and provider. docs/catalog.md has the rules.
      properties:
        name: { type: string }
        title: { type: string }
        provider: { enum: [pool, local] }
        package_mirror: { type: [string, "null"] }
        power_cycle_command: { type: [string, "null"] }
        reimage_command: { type: [string, "null"] }
        attach_command: { type: [string, "null"] }
        public_addresses: { type: [array, "null"], items: { type: string } }
        vpc_ranges: { type: [array, "null"], items: { type: string } }
        command_seconds: { type: integer }
        used_by: { type: array, items: { type: string }, readOnly: true }
    CatalogFamily:
      type: object
      description: Adding one needs name, title and description. docs/catalog.md has the rules.
      properties:
        name: { type: string }
        title: { type: string }
        description: { type: string }
        used_by: { type: array, items: { type: string }, readOnly: true }
    CatalogImage:
      type: object
      description: Adding one needs the fields from name to packages. docs/catalog.md has the rules.
      properties:
        name: { type: string }
        family: { type: string }
        providers: { type: array, items: { type: string } }
        os: { enum: [debian, ubuntu] }
        release: { type: string }
        slurm_version: { type: string }
        packages: { type: array, items: { type: string } }
        gpu: { type: boolean }
        alternatives: { type: object, additionalProperties: { type: array, items: { type: string } } }
        setup_script: { type: [string, "null"] }
        untested: { type: boolean }
        notes: { type: [string, "null"] }
        used_by: { type: array, items: { type: string }, readOnly: true }
    CatalogPlan:
      type: object
      description: Adding one needs the fields from name to memory_mib. docs/catalog.md has the rules.
      properties:
        name: { type: string }
        site: { type: string }
        title: { type: string }
        cpus: { type: integer }
        memory_mib: { type: integer }
        gpus: { type: integer }
        gpu_model: { type: [string, "null"] }
        gpu_type: { type: [string, "null"] }
        gpu_memory_mib: { type: [integer, "null"] }
        hourly_price: { type: string }
        node_limit: { type: [integer, "null"] }
        simulated: { type: boolean }
        terms: { type: array, items: { type: integer } }
        used_by: { type: array, items: { type: string }, readOnly: true }
    CatalogFileFamily:
      type: object
      required: [name, title, description]
      properties:
        name: { type: string }
        title: { type: string }
        description: { type: string }
        versions: { type: array, items: { $ref: "#/components/schemas/CatalogImage" } }
    CatalogFile:
      type: object
      properties:
        sites: { type: array, items: { $ref: "#/components/schemas/CatalogSite" } }
        image_families: { type: array, items: { $ref: "#/components/schemas/CatalogFileFamily" } }
        plans: { type: array, items: { $ref: "#/components/schemas/CatalogPlan" } }
    CatalogChange:
      type: object
      required: [kind, name, added, changed]
      properties:
        kind: { type: string }
        name: { type: string }
        added: { type: boolean }
        changed: { type: array, items: { type: string } }
    CatalogImport:
      type: object
      required: [changes, unchanged]
      properties:
        changes: { type: array, items: { $ref: "#/components/schemas/CatalogChange" } }
        unchanged: { type: integer }
        dry_run: { type: boolean }
    ImageFile:
      type: object
      required: [name, size, sha256, added_at]
      properties:
        name: { type: string }
        size: { type: integer }
        sha256: { type: string }
        added_at: { type: string }
    VolumeHealth:
      type: object
      required: [state, check_pending]
      properties:
        state: { enum: [unchecked, healthy, unhealthy] }
        cause: { type: [string, "null"] }
        checked_at: { type: [string, "null"] }
        check_pending: { type: boolean }
        size_bytes: { type: [integer, "null"] }
        used_bytes: { type: [integer, "null"] }
    VolumeMount:
      type: object
      required: [project, cluster, mount_path]
      properties:
        project: { type: string }
        cluster: { type: string }
        mount_path: { type: string }
    VolumeRequest:
      type: object
      description: Only operators may send the fields from mount_type on.
      required: [name, site, kind]
      properties:
        name: { type: string }
        site: { type: string }
        kind: { enum: [pfs, sfs, dataset] }
        mount_type: { type: [string, "null"] }
        source: { type: [string, "null"] }
        mount_options: { type: [string, "null"] }
        projects: { type: array, items: { type: string } }
    VolumeChange:
      type: object
      properties:
        mount_type: { type: [string, "null"] }
        source: { type: [string, "null"] }
        mount_options: { type: [string, "null"] }
        projects: { type: array, items: { type: string } }
    VolumeDeleted:
      type: object
      required: [files]
      properties:
        files: { type: string }
    GpuMetrics:
      type: object
      description: Null is no data. For a whole node, the mean utilisation, the highest temperature, and sums.
      properties:
        utilisation: { type: [integer, "null"] }
        memory_used_mib: { type: [integer, "null"] }
        memory_total_mib: { type: [integer, "null"] }
        temperature: { type: [integer, "null"] }
        power_watts: { type: [integer, "null"] }
    Node:
      type: object
      required: [name, state, flags, reason, health]
      properties:
        name: { type: string }
        state: { type: string, examples: [Idle, Allocated, Mixed, DOWN, UNKNOWN] }
        flags: { type: array, items: { type: string }, examples: [[DRAIN, NOT_RESPONDING]] }
        reason: { type: [string, "null"] }
        health: { enum: [Healthy, XID Error, Missing GPU, GPU Error, Rebooting, Unavailable, No data] }
        problem: { type: [string, "null"] }
        gpus: { type: integer }
        gpus_allocated: { type: [integer, "null"] }
        simulated_gpus: { type: boolean }
        gpu_source: { enum: [dcgm-exporter, nvidia-smi, null] }
        gpu_metrics: { $ref: "#/components/schemas/GpuMetrics" }
        cpu_percent: { type: [integer, "null"] }
        memory_used_mib: { type: [integer, "null"] }
        memory_total_mib: { type: [integer, "null"] }
        disk_used_mib: { type: [integer, "null"] }
        disk_total_mib: { type: [integer, "null"] }
        clock_offset_ms: { type: [integer, "null"] }
        booted_at: { $ref: "#/components/schemas/Time" }
        read_at: { $ref: "#/components/schemas/Time" }
    NodeJob:
      type: object
      properties:
        id: { type: string }
        name: { type: string }
        user: { type: string }
        gpu_indices: { type: array, items: { type: integer } }
    NodeInFull:
      allOf: [$ref: "#/components/schemas/Node"]
      properties:
        jobs: { type: array, items: { $ref: "#/components/schemas/NodeJob" } }
        snapshot: { $ref: "#/components/schemas/Snapshot" }
        devices:
          type: array
          items:
            type: object
            properties:
              index: { type: integer }
              present: { type: boolean }
              bus: { type: [string, "null"] }
              uuid: { type: [string, "null"] }
              model: { type: [string, "null"] }
              fault: { type: [string, "null"] }
              metrics: { $ref: "#/components/schemas/GpuMetrics" }
        xids:
          type: array
          items:
            type: object
            properties:
              at: { $ref: "#/components/schemas/Time" }
              xid: { type: integer }
              gpu: { type: [integer, "null"] }
              bus: { type: string }
              severity: { enum: [application, warning, hardware] }
              meaning: { type: [string, "null"] }
              text: { type: string }
    GpuHours:
      type: object
      required: [gpu_hours_allocated, gpu_hours_measured, gpu_hours_busy, simulated_gpus]
      properties:
        gpu_hours_allocated: { type: number }
        gpu_hours_measured: { type: number, description: The part of the allocated hours for which there are readings. }
        gpu_hours_busy: { type: [number, "null"], description: "Of the measured hours, weighted by utilisation." }
        simulated_gpus: { type: boolean }
    Usage:
      allOf: [$ref: "#/components/schemas/GpuHours"]
      properties:
        name: { type: string }
        gpu_hours_available: { type: [number, "null"] }
        idle_share: { type: [number, "null"], description: "Of the available hours, from 0 to 1." }
        cost: { type: [string, "null"] }
    WastefulJob:
      allOf: [$ref: "#/components/schemas/GpuHours"]
      properties:
        cluster: { type: string }
        id: { type: string }
        submitted_at: { type: string, format: date-time }
        name: { type: string }
        user: { type: string }
        gpus: { type: integer }
    JobInBrief:
      type: object
      required: [id, name, user, state, gpus, reason, explanation]
      properties:
        id: { type: string }
        tasks: { type: integer }
        name: { type: string }
        user: { type: string }
        account: { type: [string, "null"] }
        partition: { type: string }
        qos: { type: [string, "null"] }
        state: { type: string }
        gpus: { type: integer }
        gpus_idle: { type: boolean }
        cpus: { type: integer }
        memory_mib: { type: [integer, "null"] }
        node_count: { type: integer }
        submitted_at: { $ref: "#/components/schemas/Time" }
        started_at: { $ref: "#/components/schemas/Time" }
        ended_at: { $ref: "#/components/schemas/Time" }
        expected_start: { $ref: "#/components/schemas/Time" }
        reason: { type: [string, "null"] }
        explanation: { type: [string, "null"] }
        waiting_helps: { type: [boolean, "null"] }
        exit_code: { type: [integer, "null"] }
        exit_signal: { type: [integer, "null"] }
        exit_reason: { type: [string, "null"] }
        nodes: { type: array, items: { type: string } }
        time_limit_minutes: { type: [integer, "null"], description: "-1 is no limit." }
    Job:
      allOf: [$ref: "#/components/schemas/JobInBrief"]
      properties:
        comment: { type: [string, "null"] }
        work_dir: { type: [string, "null"] }
        command: { type: [string, "null"] }
        dependency: { type: [string, "null"] }
        snapshot: { $ref: "#/components/schemas/Snapshot" }
        simulated: { type: boolean }
        earlier_runs: { type: array, items: { $ref: "#/components/schemas/JobInBrief" } }
        gpu_use:
          type: [object, "null"]
          properties:
            utilisation: { type: [number, "null"] }
            mean_utilisation: { type: number }
            peak_memory_mib: { type: [integer, "null"] }
            idle_since: { $ref: "#/components/schemas/Time" }
    JobPage:
      allOf: [$ref: "#/components/schemas/Page"]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/JobInBrief" } }
        counts: { type: object, additionalProperties: { type: integer }, description: "Jobs and array tasks by state." }
        snapshot: { $ref: "#/components/schemas/Snapshot" }
        simulated: { type: boolean }
    Overview:
      type: object
      properties:
        snapshot: { $ref: "#/components/schemas/Snapshot" }
        gpus:
          type: [object, "null"]
          properties:
            total: { type: integer }
            allocated: { type: integer }
            busy: { type: [integer, "null"] }
            unavailable: { type: integer }
            simulated: { type: boolean }
        jobs:
          type: [object, "null"]
          properties:
            running: { type: integer }
            pending: { type: integer }
        health:
          type: array
          items:
            type: object
            properties:
              verdict: { enum: [ok, warning, fault, unknown] }
              name: { type: string }
              detail: { type: [string, "null"] }
        partitions:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              default: { type: boolean }
              managed: { type: boolean }
              disabled: { type: boolean, description: Stored but switched off. }
              live: { type: boolean }
              state: { type: [string, "null"] }
              nodes: { type: [string, "null"] }
              node_count: { type: integer }
              gpus: { type: integer }
              max_minutes: { type: [integer, "null"] }
              default_minutes: { type: [integer, "null"] }
              by_hand: { type: boolean, description: Root made it. }
              changed_by_hand: { type: array, items: { type: string }, description: "The keys in which one of Drover's differs from what is saved. Empty while an operation runs." }
              settings: { type: object, additionalProperties: { type: string }, description: "Its other settings that are not at Slurm's default." }
        hand_made:
          type: array
          description: What else root has set with scontrol or sacctmgr.
          items:
            type: object
            required: [kind, name, settings]
            properties:
              kind: { enum: [reservation, qos, account, user, feature] }
              name: { type: string }
              settings: { type: object, additionalProperties: { type: string }, description: "Under Slurm's names, such as GrpJobs or Nodes." }
              starts_at: { type: [string, "null"], format: date-time, description: "This and the next two are a reservation's." }
              ends_at: { type: [string, "null"], format: date-time }
              active: { type: boolean }
    ContainerRuntimes:
      type: object
      required: [known, crun, enroot, pyxis, nvidia_toolkit, warnings, cache_obstacle]
      properties:
        known: { type: boolean, description: False until a node has reported. }
        crun: { type: [string, "null"], description: Its version. }
        enroot: { type: [string, "null"], description: Its version. }
        pyxis: { type: boolean, description: "`srun --container-image` works." }
        nvidia_toolkit: { type: [boolean, "null"], description: Null without real GPUs. }
        warnings: { type: array, items: { type: string } }
        cache_obstacle: { type: [string, "null"], description: Why no image can be cached just now. }
    ContainerImage:
      type: object
      required: [id, name, source, digest, size_bytes, cached_at, volume, path, command]
      properties:
        id: { type: integer }
        name: { type: string }
        source: { type: string }
        digest: { type: string, description: "Of the manifest in OCI's format, which may differ from a registry's." }
        size_bytes: { type: integer }
        cached_at: { $ref: "#/components/schemas/Time" }
        volume: { type: string }
        path: { type: string, description: "For `srun --container`." }
        command: { type: string }
    When:
      enum: [wait, now]
      default: wait
      description: For jobs in the way. `now` requeues those that can be requeued, and cancels the rest.
    ChangePreview:
      type: object
      required: [title, restarts, effects, warnings, added, vacated, jobs, job_count, snapshot]
      properties:
        title: { type: string }
        restarts: { type: array, items: { type: string } }
        effects: { type: array, items: { type: string } }
        warnings: { type: array, items: { type: string } }
        added: { type: array, items: { type: string }, description: New workers }
        vacated: { type: array, items: { type: string }, description: The workers whose jobs it waits for or ends }
        jobs:
          type: array
          description: The ten oldest running jobs on those workers
          items:
            type: object
            properties: { id: { type: string }, name: { type: string }, user: { type: string } }
        job_count: { type: integer }
        snapshot: { $ref: "#/components/schemas/Snapshot" }
    SlurmTexts:
      type: object
      description: A script starts with a shebang, and has at most 64 KiB.
      properties:
        extra_conf: { type: string, description: "Lines of slurm.conf, at most 32 KiB." }
        worker_prolog: { type: string }
        worker_epilog: { type: string }
        controller_prolog: { type: string }
        controller_epilog: { type: string }
    SlurmChangeOptions:
      type: object
      properties:
        base_version: { type: integer, description: The version that you read. With another in force the answer is 409. }
        when:
          enum: [drain, now]
          default: drain
          description: For the jobs of a partition that goes. `now` requeues or cancels running ones and moves queued ones to main.
    Partition:
      type: object
      required: [name]
      properties:
        name: { type: string, maxLength: 40, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$" }
        enabled: { type: boolean, default: true }
        state: { enum: [UP, DOWN, DRAIN, INACTIVE], default: UP }
        max_time: { type: [string, integer], examples: ["90", "30:00", 2-12, UNLIMITED] }
        default_time: { type: [string, integer] }
        nodes:
          type: [array, string]
          items: { type: string }
          description: "Names, a hostlist, or ALL (the default), which includes workers that are added later."
        options: { type: string, description: Further Key=Value lines. }
        groups: { type: array, items: { type: string }, description: Who may use it; none for everybody. }
        default: { type: boolean, default: false }
    SlurmDiff:
      type: object
      description: For each part that differs, its lines marked with - and +.
      additionalProperties: { type: string }
    SlurmPreview:
      type: object
      required: [diff, restarts, effects, times, jobs_ending, leaving]
      properties:
        diff: { $ref: "#/components/schemas/SlurmDiff" }
        restarts: { type: array, items: { enum: [slurmctld, slurmd] } }
        effects: { type: array, items: { type: string } }
        times: { type: object, additionalProperties: { type: string }, description: Each time limit in words. }
        jobs_ending: { type: integer, description: Running jobs that would end; 0 unless `when` is now. }
        leaving:
          type: object
          description: The partitions that go, and their jobs as of the last snapshot.
          required: [partitions, running_jobs, queued_jobs, jobs]
          properties:
            partitions: { type: array, items: { type: string } }
            running_jobs: { type: integer }
            queued_jobs: { type: integer }
            jobs:
              type: array
              description: The first 20 of the running ones.
              items:
                type: object
                properties: { id: { type: string }, name: { type: string }, user: { type: string }, partition: { type: string } }
    SlurmVersionInBrief:
      type: object
      required: [version, base_version, summary, author, state, current, note, created_at, applied_at]
      properties:
        version: { type: integer }
        base_version: { type: integer }
        summary: { type: string }
        author: { type: [string, "null"], description: Null for Drover itself. }
        state: { enum: [pending, applied, refused, rolled back, cancelled] }
        current: { type: boolean }
        note: { type: [string, "null"], description: "Why it failed, or what could not be tried." }
        created_at: { $ref: "#/components/schemas/Time" }
        applied_at: { $ref: "#/components/schemas/Time" }
    MemberChange:
      type: object
      description: What is left out stays as it is. A member needs a key or a console user.
      properties:
        public_keys: { type: array, items: { type: string }, maxItems: 20 }
        sudo: { type: boolean }
        user: { type: [string, "null"], description: The console user to link; null ends the link }
        groups: { type: array, items: { type: string }, description: The first is the default Slurm account }
    MemberRequest:
      allOf: [$ref: "#/components/schemas/MemberChange"]
      required: [login]
      properties:
        login: { type: string, maxLength: 32 }
        uid: { type: integer, description: The owner of an existing home }
        home: { type: string, maxLength: 255, description: Inside a read-write volume }
    Member:
      type: object
      required: [login, uid, home, sudo, public_keys, user, user_keys, groups, access, state, error, ssh_command]
      properties:
        login: { type: string }
        uid: { type: integer }
        home: { type: string }
        sudo: { type: boolean }
        public_keys: { type: array, items: { type: string } }
        user: { type: [string, "null"] }
        user_keys: { type: array, items: { type: string }, description: The linked console user's }
        groups: { type: array, items: { type: string } }
        access: { enum: [active, disabled, removing], description: What is wanted }
        state: { enum: [applying, ready, disabled, removing, failed] }
        error: { type: [string, "null"] }
        ssh_command: { type: [string, "null"] }
        created_at: { type: string, format: date-time }
    MemberImport:
      type: object
      required: [items, ignored_columns]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Member" } }
        ignored_columns: { type: array, items: { type: string } }
    MemberGroupLimits:
      type: object
      description: What is left out stays as it is, and null takes a limit away.
      properties:
        fair_share: { type: [integer, "null"], minimum: 1, maximum: 1000000 }
        gpu_cap: { type: [integer, "null"], minimum: 0, maximum: 1000000 }
        job_cap: { type: [integer, "null"], minimum: 0, maximum: 1000000 }
        time_limit: { type: [string, integer, "null"], description: "Minutes, or Slurm's notation" }
    MemberGroupRequest:
      allOf: [$ref: "#/components/schemas/MemberGroupLimits"]
      required: [name]
      properties:
        name: { type: string, maxLength: 32 }
    MemberGroup:
      type: object
      required: [name, gid, fair_share, gpu_cap, job_cap, time_limit, set_by_hand, partitions, members, state, error]
      description: The four values are those that Slurm has, or is about to get.
      properties:
        name: { type: string }
        gid: { type: integer }
        fair_share: { type: [integer, "null"], description: Null where root has set it to `parent` }
        gpu_cap: { type: [integer, "null"] }
        job_cap: { type: [integer, "null"] }
        time_limit: { type: [integer, "null"], description: Minutes }
        set_by_hand:
          type: array
          items: { enum: [fair_share, gpu_cap, job_cap, time_limit] }
          description: Those that root has set with sacctmgr
        partitions: { type: array, items: { type: string }, description: Those whose `groups` name it }
        members: { type: array, items: { type: string } }
        state: { enum: [applying, ready, failed] }
        error: { type: [string, "null"] }
    ClusterMount:
      type: object
      required: [name, kind, mount_path, read_only, state, operation, holds_homes, space, fault, unmount_obstacle]
      properties:
        name: { type: string }
        kind: { enum: [pfs, sfs, dataset] }
        mount_path: { type: string }
        read_only: { type: boolean }
        state: { enum: [mounted, mounting, unmounting, partial] }
        operation: { type: [integer, "null"] }
        holds_homes: { type: boolean }
        space:
          type: [object, "null"]
          properties:
            size_bytes: { type: integer }
            used_bytes: { type: integer }
            read_at: { $ref: "#/components/schemas/Time" }
        fault: { type: [string, "null"], description: What the first node with a fault reports }
        unmount_obstacle: { type: [string, "null"] }
    Address:
      type: object
      required: [id, address, kind, reserved, site, state, cluster, answers, fault, created_at]
      properties:
        id: { type: integer }
        address: { type: string }
        kind: { enum: [public, vpc] }
        reserved: { type: boolean }
        site: { type: string }
        state: { enum: [idle, attaching, attached, detaching] }
        cluster: { type: [string, "null"] }
        answers: { type: boolean, description: It answered when it was last attached }
        fault: { type: [string, "null"], description: Why the last attempt to attach or detach it failed }
        created_at: { $ref: "#/components/schemas/Time" }
    AddressPool:
      type: object
      required: [site, public_addresses, vpc_ranges]
      properties:
        site: { type: string }
        public_addresses: { type: array, items: { type: string } }
        vpc_ranges: { type: array, items: { type: string } }
    ClusterNetwork:
      type: object
      required: [addresses, ssh, security_groups, rules]
      properties:
        addresses: { type: array, items: { $ref: "#/components/schemas/Address" } }
        ssh:
          type: array
          description: Each address that answers, the cluster's `ssh.host` first
          items:
            type: object
            required: [label, host, port, command]
            properties:
              label: { type: string }
              host: { type: string }
              port: { type: integer }
              command: { type: string }
        security_groups: { type: array, items: { type: string } }
        rules: { enum: [unopened, applying, applied, failed] }
    AlertSignal:
      enum: [gpu_fault, node_down, controller_down, gpu_temperature, gpu_idle, job_pending, disk_full, operation_failed, low_credit]
    Alert:
      type: object
      required: [id, state, rule, signal, cluster, subject, summary, simulated_gpus, fired_at, ended_at, outcome, silenced_until]
      properties:
        id: { type: integer }
        state: { enum: [firing, ended] }
        rule: { type: string }
        signal: { $ref: "#/components/schemas/AlertSignal" }
        cluster: { type: [string, "null"] }
        subject: { type: string }
        summary: { type: string }
        simulated_gpus: { type: boolean }
        fired_at: { $ref: "#/components/schemas/Time" }
        ended_at: { $ref: "#/components/schemas/Time" }
        outcome: { enum: [Resolved, Rule detached, Rule deleted, Cluster terminated, null] }
        silenced_until: { $ref: "#/components/schemas/Time" }
    AlertSilence:
      type: object
      required: [minutes]
      properties:
        minutes: { type: integer, minimum: 0, maximum: 43200, description: 0 lifts the silence }
        whole_rule: { type: boolean, description: Every subject of its rule on its cluster }
    AlertRule:
      type: object
      required: [name, signal, threshold, unit, duration_minutes, channels, clusters]
      properties:
        name: { type: string }
        signal: { $ref: "#/components/schemas/AlertSignal" }
        threshold: { type: [integer, "null"] }
        unit: { type: [string, "null"] }
        duration_minutes: { type: integer }
        channels: { type: array, items: { type: string } }
        clusters: { type: array, items: { type: string } }
    AlertRuleRequest:
      type: object
      properties:
        name: { type: string, maxLength: 50 }
        signal: { $ref: "#/components/schemas/AlertSignal" }
        threshold: { type: integer, minimum: 1 }
        duration_minutes: { type: integer, minimum: 0, maximum: 1440 }
        channels: { type: array, items: { type: string } }
    AlertAttachment:
      type: object
      required: [rules]
      properties:
        rules: { type: array, items: { type: string } }
    AlertChannel:
      type: object
      required: [name, kind, recipients, host, rules, problem]
      properties:
        name: { type: string }
        kind: { enum: [mail, webhook, slack] }
        recipients: { type: array, items: { type: string } }
        host: { type: [string, "null"] }
        rules: { type: array, items: { type: string } }
        problem: { type: [string, "null"] }
        secret: { type: string }
    AlertChannelRequest:
      type: object
      properties:
        name: { type: string, maxLength: 50 }
        kind: { enum: [mail, webhook, slack] }
        recipients: { type: array, maxItems: 20, items: { type: string } }
        url: { type: string, maxLength: 2000 }
        every_rule: { type: boolean, description: Adds it to all of the project's rules }
    AlertDelivery:
      type: object
      required: [id, channel, title, state, attempts, result, created_at, due_at, finished_at]
      properties:
        id: { type: string }
        channel: { type: string }
        title: { type: string }
        state: { enum: [queued, delivered, failed] }
        attempts: { type: integer }
        result: { type: [string, "null"] }
        created_at: { $ref: "#/components/schemas/Time" }
        due_at: { $ref: "#/components/schemas/Time" }
        finished_at: { $ref: "#/components/schemas/Time" }
