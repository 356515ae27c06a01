# Written by `drover openapi`, from the tables in webapp/web. `make docs` brings it up to date.
openapi: "3.1.0"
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
    - The dry run of an action, a purchase or an import answers `preview`. Send it back with the real call, which then
      gets 409 and does nothing if the jobs, nodes, size, price or request have changed. It is optional.
    - Every change takes an `Idempotency-Key` header of up to 255 bytes. For a day, the same request with the same key
      gets the first answer again, and another request with that key gets 422. A refused request leaves its key unused.
    - Work on nodes is answered with 202 and the id of an `operation`, which can be polled.
servers: [{url: /}]
security: [{token: []}]
paths:
  /api/v1/account:
    get:
      operationId: getAccount
      summary: Tell whose token this is
      tags: [Account]
      parameters: []
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/account/password:
    post:
      operationId: changePassword
      summary: Change the caller's password, and end their sessions and other tokens
      description: A wrong old password counts as a failed sign-in. Idempotency-Key has no effect here.
      tags: [Account]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/PasswordChange'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/account/tokens:
    get:
      operationId: listTokens
      summary: List the caller's tokens
      tags: [Account]
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/ApiToken'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createToken
      summary: Create a token
      tags: [Account]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ApiTokenRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/ApiToken'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/ApiToken'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/account/tokens/{id}:
    delete:
      operationId: revokeToken
      summary: Revoke a token
      tags: [Account]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/audit-log:
    get:
      operationId: listAuditLog
      summary: List every change, newest first (operators)
      tags: [Audit log]
      parameters:
      - {name: actor, in: query, schema: {type: string}}
      - name: action
        in: query
        description: An action, or its first part.
        schema: {type: string}
      - {name: from, in: query, description: A time or a day in UTC., schema: {type: string}}
      - name: until
        in: query
        description: A time or a whole day in UTC.
        schema: {type: string}
      - name: outcome
        in: query
        schema: {type: string, enum: [pending, succeeded, failed, cancelled, unknown]}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/audit-log:
    get:
      operationId: listProjectAuditLog
      summary: List the project's changes, newest first (admins)
      tags: [Audit log]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: actor, in: query, schema: {type: string}}
      - name: action
        in: query
        description: An action, or its first part.
        schema: {type: string}
      - {name: from, in: query, description: A time or a day in UTC., schema: {type: string}}
      - name: until
        in: query
        description: A time or a whole day in UTC.
        schema: {type: string}
      - name: outcome
        in: query
        schema: {type: string, enum: [pending, succeeded, failed, cancelled, unknown]}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/people:
    get:
      operationId: listPeople
      summary: List everybody (operators)
      tags: [People]
      parameters:
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Person'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createPerson
      summary: Create a person with a one-time link (operators)
      tags: [People]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/PersonRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Person'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/people/{user}:
    get:
      operationId: getPerson
      summary: Read a person (operators)
      tags: [People]
      parameters: [{$ref: '#/components/parameters/user'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: changePerson
      summary: Disable, enable, promote or demote a person (operators)
      description: Disabling ends their sessions, tokens and link. The ways in that go with what they lose end too, unless kept. 409 where no active operator would be left.
      tags: [People]
      parameters:
      - {$ref: '#/components/parameters/user'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              allOf: [{$ref: '#/components/schemas/PersonChange'}]
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Person'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/people/{user}/ways-in:
    get:
      operationId: listWaysIn
      summary: List a person's root keys, members and open links (operators)
      tags: [People]
      parameters:
      - {$ref: '#/components/parameters/user'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/WayIn'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/people/{user}/link:
    post:
      operationId: createPasswordLink
      summary: Make a one-time link that sets a person's password (operators)
      tags: [People]
      parameters:
      - {$ref: '#/components/parameters/user'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Person'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects:
    get:
      operationId: listProjects
      summary: List the projects that the caller is in
      tags: [Projects]
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Project'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createProject
      summary: Create a project (operators)
      tags: [Projects]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ProjectRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Project'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/Project'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/people:
    get:
      operationId: listProjectPeople
      summary: List the project's people
      tags: [Projects]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/ProjectPerson'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addProjectPerson
      summary: Add a person to the project, or invite a new one
      tags: [Projects]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ProjectPersonRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/ProjectPerson'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/ProjectPerson'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/people/{user}:
    patch:
      operationId: changeRole
      summary: Change a person's role
      description: The ways in that go with what they lose end, unless kept. 409 for the last admin.
      tags: [Projects]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/user'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{$ref: '#/components/schemas/RoleRequest'}]
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/ProjectPerson'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeProjectPerson
      summary: Remove a person from the project
      description: Their ways in end, unless kept. 409 for the last admin.
      tags: [Projects]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/user'}
      - name: keep
        in: query
        description: The ways in that are not to end, by `id` or `kind`, or `all`.
        schema: {type: [array, string], items: {type: string}, maxItems: 2000}
      - name: last_root_key
        in: query
        description: Without this, a change that would leave a cluster with no root key gives 409.
        schema: {type: string, enum: [remove]}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/ways-in:
    get:
      operationId: listProjectWaysIn
      summary: List everybody's root keys, members and open links
      tags: [Projects]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/WayIn'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/people/{user}/end-access:
    post:
      operationId: endRemainingAccess
      summary: End the ways in that outlive a person's role
      tags: [Projects]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/user'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                keep:
                  type: [array, string]
                  items: {type: string}
                  maxItems: 2000
                  description: The ways in that are not to end, by `id` or `kind`, or `all`.
                last_root_key:
                  type: string
                  enum: [remove]
                  description: Without this, a change that would leave a cluster with no root key gives 409.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/lockouts:
    get:
      operationId: listLockouts
      summary: List the ended ways in that their login node still has
      tags: [Projects]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Lockout'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/people/{user}/link:
    post:
      operationId: renewInvitation
      summary: Replace the link of an open invitation that this project's admins made
      tags: [Projects]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/user'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/ProjectPerson'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/ProjectPerson'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/single-sign-on:
    get:
      operationId: getSingleSignOn
      summary: Read how single sign-on is set up (operators)
      tags: [People]
      parameters: []
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/SingleSignOn'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/single-sign-on/mappings:
    get:
      operationId: listGroupMappings
      summary: List which group gives which role (operators)
      tags: [People]
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/GroupMapping'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addGroupMapping
      summary: Give a group a role (operators)
      description: Those who were in the group at their last sign-in get the role at once.
      tags: [People]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/GroupMappingRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/GroupMapping'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/GroupMapping'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/single-sign-on/mappings/{id}:
    delete:
      operationId: removeGroupMapping
      summary: Take a role from a group, at once (operators)
      description: The ways in that go with it end, unless kept.
      tags: [People]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - name: keep
        in: query
        description: The ways in that are not to end, by `id` or `kind`, or `all`.
        schema: {type: [array, string], items: {type: string}, maxItems: 2000}
      - name: last_root_key
        in: query
        description: Without this, a change that would leave a cluster with no root key gives 409.
        schema: {type: string, enum: [remove]}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/ssh-keys:
    get:
      operationId: listSshKeys
      summary: List SSH keys
      tags: [SSH keys]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/SshKey'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addSshKey
      summary: Add a public key
      tags: [SSH keys]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, maxLength: 100}
                public_key:
                  type: string
                  maxLength: 16384
                  description: Ed25519, ECDSA, their `sk-` forms, or RSA of 2048 bits or more; one line or RFC 4716.
              required: [name, public_key]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/SshKey'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/SshKey'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/ssh-keys/{id}:
    get:
      operationId: getSshKey
      summary: Read an SSH key
      tags: [SSH keys]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/id'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/SshKey'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteSshKey
      summary: Delete a key that no cluster uses
      tags: [SSH keys]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alerts:
    get:
      operationId: listAlerts
      summary: List the alerts that fire, or those that have ended
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - name: state
        in: query
        schema: {type: string, default: firing, enum: [firing, ended]}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Alert'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/alerts:
    get:
      operationId: listClusterAlerts
      summary: List a cluster's alerts
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - name: state
        in: query
        schema: {type: string, default: firing, enum: [firing, ended]}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Alert'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alerts/{id}:
    get:
      operationId: getAlert
      summary: Read an alert
      tags: [Alerts]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/id'}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Alert'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alerts/{id}/silence:
    post:
      operationId: silenceAlert
      summary: Silence an alert, or lift its silence
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AlertSilence'}}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {allOf: [{$ref: '#/components/schemas/Alert'}], properties: {dry_run: {const: true}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alert-silences:
    get:
      operationId: listAlertSilences
      summary: List the silences in force
      description: One lasts for its time, even if its alert ends.
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Silence'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/alert-silences:
    get:
      operationId: listClusterAlertSilences
      summary: List a cluster's silences
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Silence'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alert-silences/{id}:
    delete:
      operationId: liftAlertSilence
      summary: Lift a silence
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alert-rules:
    get:
      operationId: listAlertRules
      summary: List the alert rules
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/AlertRule'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createAlertRule
      summary: Create an alert rule
      description: It needs `name` and `signal`.
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/AlertRuleRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/AlertRule'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/AlertRule'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alert-rules/{rule}:
    get:
      operationId: getAlertRule
      summary: Read an alert rule
      tags: [Alerts]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/rule'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/AlertRule'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: changeAlertRule
      summary: Change an alert rule
      description: What is left out stays as it is.
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/rule'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/AlertRuleRequest'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/AlertRule'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteAlertRule
      summary: Delete an alert rule, and end its alerts
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/rule'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/alert-rules:
    get:
      operationId: listAttachedAlertRules
      summary: List the rules that are attached to a cluster
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/AlertRule'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: attachAlertRules
      summary: Attach rules to a cluster
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AlertAttachment'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/AlertRule'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                  dry_run: {const: true}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/alert-rules/{rule}:
    delete:
      operationId: detachAlertRule
      summary: Detach a rule, and end its alerts there
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/rule'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alert-channels:
    get:
      operationId: listAlertChannels
      summary: List the channels
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/AlertChannel'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createAlertChannel
      summary: Create a channel
      description: It needs `name`, `kind`, and `recipients` or `url`. Only this answer has a webhook's `secret`.
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/AlertChannelRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/AlertChannel'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/AlertChannel'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alert-channels/{channel}:
    get:
      operationId: getAlertChannel
      summary: Read a channel
      tags: [Alerts]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/channel'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/AlertChannel'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: changeAlertChannel
      summary: Change a channel
      description: What is left out stays as it is.
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/channel'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/AlertChannelRequest'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/AlertChannel'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteAlertChannel
      summary: Delete a channel, with its waiting messages and its log
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/channel'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alert-channels/{channel}/test:
    post:
      operationId: testAlertChannel
      summary: Queue a test message
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/channel'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/AlertChannel'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content: {application/json: {schema: {$ref: '#/components/schemas/AlertChannel'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/alert-deliveries:
    get:
      operationId: listAlertDeliveries
      summary: Read the delivery log, newest first
      tags: [Alerts]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/AlertDelivery'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/billing:
    get:
      operationId: getBilling
      summary: Read the project's credit and commitments
      tags: [Billing]
      parameters: [{$ref: '#/components/parameters/project'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Billing'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/billing/charges:
    get:
      operationId: listCharges
      summary: List charges by month and cluster
      tags: [Billing]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - name: month
        in: query
        description: One month of UTC, such as 2030-01. Without it, all time.
        schema: {type: string}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Charge'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/billing/ledger:
    get:
      operationId: listLedger
      summary: List the ledger, newest first
      tags: [Billing]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/LedgerEntry'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/credit:
    post:
      operationId: grantCredit
      summary: Grant a project credit, or correct it (operators)
      tags: [Billing]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                amount:
                  type: [string, number]
                  description: A decimal of up to 40 characters, best as a string. A price has at most 4 decimals, an amount 2.
                note:
                  type: string
                  maxLength: 200
                  description: Up to 200 characters, shown in the ledger. A correction needs one.
                project: {type: string}
              required: [amount, project]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Billing'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/Billing'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/currency:
    get:
      operationId: getCurrency
      summary: Read the currency
      tags: [Billing]
      parameters: []
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Currency'}}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: setCurrency
      summary: Set the currency (operators)
      description: It relabels every amount, and converts none.
      tags: [Billing]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties: {currency: {type: string, minLength: 3, maxLength: 3}}
              required: [currency]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Currency'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/private-clusters:
    get:
      operationId: listPrivateClusters
      summary: List the project's Private Clusters
      tags: [Billing]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/PrivateCluster'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/private-clusters:
    post:
      operationId: reservePrivateCluster
      summary: Reserve nodes for a project (operators)
      description: Without `hourly_price`, a node costs the plan's present price.
      tags: [Billing]
      parameters:
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: It needs `nodes` too.
              properties:
                project: {type: string}
                name: {type: string, maxLength: 50}
                plan: {type: string}
                nodes: {type: integer, minimum: 1, maximum: 4096}
                hourly_price:
                  type: [string, number]
                  description: A decimal of up to 40 characters, best as a string. A price has at most 4 decimals, an amount 2.
                ends_at:
                  type: [string, "null"]
                  description: A day (its start, in UTC) or an RFC 3339 time. Null is no end.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
              required: [project, name, plan]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/PrivateCluster'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/PrivateCluster'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/private-clusters/{id}:
    patch:
      operationId: changePrivateCluster
      summary: Change its size, price or end (operators)
      description: What is left out stays as it is. It cannot shrink below what its clusters use.
      tags: [Billing]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                nodes: {type: integer, minimum: 1, maximum: 4096}
                hourly_price:
                  type: [string, number]
                  description: A decimal of up to 40 characters, best as a string. A price has at most 4 decimals, an amount 2.
                ends_at:
                  type: [string, "null"]
                  description: A day (its start, in UTC) or an RFC 3339 time. Null is no end.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/PrivateCluster'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: endPrivateCluster
      summary: End it now, unless a cluster uses it (operators)
      tags: [Billing]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/usage:
    get:
      operationId: listUsage
      summary: GPU-hours and cost
      tags: [Usage]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - name: by
        in: query
        schema: {type: string, default: cluster, enum: [cluster, group, member, month]}
      - name: month
        in: query
        description: One month of UTC, such as 2030-01. Without it, all time.
        schema: {type: string}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Usage'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/usage.csv:
    get:
      operationId: exportUsage
      summary: GPU-hours and cost, as CSV
      tags: [Usage]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - name: by
        in: query
        schema: {type: string, default: cluster, enum: [cluster, group, member, month]}
      - name: month
        in: query
        description: One month of UTC, such as 2030-01. Without it, all time.
        schema: {type: string}
      responses:
        "200": {description: OK, content: {text/csv: {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/usage/wasteful-jobs:
    get:
      operationId: listWastefulJobs
      summary: The 100 jobs with the most GPU-hours measured and not busy
      tags: [Usage]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - name: month
        in: query
        description: One month of UTC, such as 2030-01. Without it, all time.
        schema: {type: string}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/WastefulJob'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/plans:
    get:
      operationId: listPlans
      summary: List plans, with their free nodes
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Plan'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/images:
    get:
      operationId: listImages
      summary: List image versions; the first is the default
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Image'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/sites:
    get:
      operationId: listCatalogSiteEntries
      summary: List sites (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/CatalogSite'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addCatalogSite
      summary: Add a site (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CatalogSite'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/CatalogSite'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/CatalogSite'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/sites/{name}:
    get:
      operationId: getCatalogSite
      summary: Read a site (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/CatalogSite'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: editCatalogSite
      summary: Change the given fields of a site (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CatalogSite'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/CatalogSite'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeCatalogSite
      summary: Remove a site that nothing uses (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/image-families:
    get:
      operationId: listCatalogFamilyEntries
      summary: List image families (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/CatalogFamily'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addCatalogFamily
      summary: Add an image family (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CatalogFamily'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/CatalogFamily'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/CatalogFamily'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/image-families/{name}:
    get:
      operationId: getCatalogFamily
      summary: Read an image family (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/CatalogFamily'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: editCatalogFamily
      summary: Change the given fields of an image family (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CatalogFamily'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/CatalogFamily'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeCatalogFamily
      summary: Remove an image family that nothing uses (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/images:
    get:
      operationId: listCatalogImageEntries
      summary: List image versions (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/CatalogImage'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addCatalogImage
      summary: Add an image version (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CatalogImage'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/CatalogImage'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/CatalogImage'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/images/{name}:
    get:
      operationId: getCatalogImage
      summary: Read an image version (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/CatalogImage'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: editCatalogImage
      summary: Change the given fields of an image version (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CatalogImage'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/CatalogImage'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeCatalogImage
      summary: Remove an image version that nothing uses (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/plans:
    get:
      operationId: listCatalogPlanEntries
      summary: List plans (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/CatalogPlan'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addCatalogPlan
      summary: Add a plan (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CatalogPlan'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/CatalogPlan'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/CatalogPlan'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/plans/{name}:
    get:
      operationId: getCatalogPlan
      summary: Read a plan (operators)
      tags: [Catalog]
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/CatalogPlan'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: editCatalogPlan
      summary: Change the given fields of a plan (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CatalogPlan'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/CatalogPlan'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeCatalogPlan
      summary: Remove a plan that nothing uses (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/images/{name}/files:
    get:
      operationId: listImageFiles
      summary: List a version's .deb files (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/ImageFile'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/images/{name}/files/{file}:
    put:
      operationId: putImageFile
      summary: Add or replace a .deb file of up to 256 MiB (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/file'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody: {required: true, content: {application/vnd.debian.binary-package: {}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/ImageFile'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/ImageFile'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeImageFile
      summary: Remove a .deb file (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/file'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/catalog:
    get:
      operationId: exportCatalog
      summary: Export the catalog file (operators)
      tags: [Catalog]
      parameters: []
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/CatalogFile'}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: importCatalog
      summary: Load a catalog file, all or nothing (operators)
      tags: [Catalog]
      parameters:
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/CatalogFile'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/CatalogImport'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/checks:
    get:
      operationId: listChecks
      summary: List the results of active checks, newest first
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {name: node, in: query, description: A worker's name., schema: {type: string}}
      - name: verdict
        in: query
        schema: {type: string, enum: [passed, warning, failed, not_run]}
      - name: latest
        in: query
        description: 'Only one result for each test of each worker: a failure that still stands, or else the newest.'
        schema: {type: boolean}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/CheckResult'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                  schedule: {$ref: '#/components/schemas/CheckSchedule'}
                required: [items, total, next, schedule]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/check-schedule:
    put:
      operationId: setCheckSchedule
      summary: Change the schedule of active checks, or switch it off
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CheckSchedule'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/CheckSchedule'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters:
    get:
      operationId: listClusters
      summary: List clusters, newest first
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      - name: sort
        in: query
        schema: {type: string, enum: [name, created_by, plan, workers, created_at, status]}
      - {$ref: '#/components/parameters/order'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/ClusterInBrief'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createCluster
      summary: Create a cluster
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{$ref: '#/components/schemas/ClusterRequest'}]
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}:
    get:
      operationId: getCluster
      summary: Read a cluster
      tags: [Clusters]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/cluster'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Cluster'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteCluster
      summary: Terminate a cluster if need be, and remove it from the list
      description: Running jobs end. Volumes keep their data.
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/clone:
    get:
      operationId: getClone
      summary: Get the request that would create a cluster like this one (admins)
      description: It creates nothing. Post `request` to the project's clusters to do that.
      tags: [Clusters]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/cluster'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  request:
                    $ref: '#/components/schemas/ClusterRequest'
                    description: With a free name, less whatever can no longer be chosen.
                  notes: {type: array, items: {type: string}, description: What could not be carried over.}
                required: [request, notes]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/lifecycle-script:
    get:
      operationId: getLifecycleScript
      summary: Read a cluster's lifecycle script (admins)
      tags: [Clusters]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/cluster'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/LifecycleScript'}}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: changeLifecycleScript
      summary: Correct, skip or remove a cluster's lifecycle script (admins)
      description: It runs nothing. The change counts for every node that is set up from now on, also by an operation under way.
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                lifecycle_script: {type: string, description: Replaces the script; empty text removes it.}
                skip_lifecycle_script: {type: boolean, description: 'Keeps the script, but runs it on no node. Unchanged if left out.'}
                rerun_lifecycle_script:
                  type: boolean
                  default: false
                  description: Runs the script also on the nodes where it has succeeded.
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/LifecycleScript'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/overview:
    get:
      operationId: getOverview
      summary: GPUs, jobs, health, partitions and hand-made settings of a running cluster
      tags: [Jobs]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/cluster'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Overview'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/container-runtimes:
    get:
      operationId: getContainerRuntimes
      summary: Read which container runtimes were found on the login node and the workers
      tags: [Containers]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/cluster'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/ContainerRuntimes'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/containers:
    get:
      operationId: listContainerImages
      summary: List the container images that are cached on the cluster's volumes
      tags: [Containers]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/ContainerImage'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: cacheContainerImage
      summary: Import a container image onto a read-write volume
      description: A repeat with the same name and source fetches nothing.
      tags: [Containers]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, maxLength: 50}
                source:
                  type: string
                  maxLength: 500
                  description: A registry reference, or an archive's path on a volume.
                volume: {type: string, description: 'Without it, the first that is read-write.'}
              required: [name, source]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/containers/{id}:
    delete:
      operationId: forgetContainerImage
      summary: Take a cached image off the list. Its files stay
      tags: [Containers]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/registries:
    get:
      operationId: listRegistries
      summary: List the project's container registries
      tags: [Containers]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Registry'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addRegistry
      summary: Store a registry's credentials, or how to reach it
      description: An operation brings it to each live cluster. Every member's jobs can then pull what the credentials can.
      tags: [Containers]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                address:
                  type: string
                  maxLength: 255
                  description: '`host[:port][/path]`, or a URL. Docker Hub''s other names become `docker.io`.'
                username: {type: [string, "null"], maxLength: 255, description: Null removes the credentials.}
                password: {type: string, maxLength: 16384, description: Or a token. It is never shown again.}
                ca_certificate: {type: [string, "null"], maxLength: 32768, description: 'One or more, in PEM format.'}
                plain_http: {type: boolean, description: 'Nodes may use HTTP, and accept any certificate.'}
              required: [address]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Registry'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/Registry'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/registries/{id}:
    get:
      operationId: getRegistry
      summary: Read a registry
      tags: [Containers]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/id'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Registry'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: changeRegistry
      summary: Change a registry
      description: What is left out stays as it is.
      tags: [Containers]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                username: {type: [string, "null"], maxLength: 255, description: Null removes the credentials.}
                password: {type: string, maxLength: 16384, description: Or a token. It is never shown again.}
                ca_certificate: {type: [string, "null"], maxLength: 32768, description: 'One or more, in PEM format.'}
                plain_http: {type: boolean, description: 'Nodes may use HTTP, and accept any certificate.'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Registry'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeRegistry
      summary: Remove a registry from the project and its clusters
      tags: [Containers]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/jobs:
    get:
      operationId: listJobs
      summary: List the queue, or the finished runs, which outlive the cluster
      tags: [Jobs]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {name: view, in: query, schema: {type: string, default: queue, enum: [queue, history]}}
      - {name: state, in: query, schema: {type: string, maxLength: 200}}
      - {name: user, in: query, schema: {type: string, maxLength: 200}}
      - {name: partition, in: query, schema: {type: string, maxLength: 200}}
      - {name: node, in: query, schema: {type: string, maxLength: 200}}
      - name: array
        in: query
        description: The tasks of the array with this number.
        schema: {type: string, maxLength: 200}
      - name: arrays
        in: query
        description: 'With `folded`, an array is one item: its first task in the list''s order, with `folded` set.'
        schema: {type: string, default: tasks, enum: [tasks, folded]}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      - name: sort
        in: query
        schema: {type: string, enum: [id, name, user, partition, state, gpus, time]}
      - {$ref: '#/components/parameters/order'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/JobInBrief'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                  counts:
                    type: object
                    additionalProperties: {type: integer}
                    description: Jobs and array tasks by state, within the other filters.
                  snapshot: {$ref: '#/components/schemas/Snapshot'}
                  simulated: {type: boolean}
                required: [items, total, next, counts, snapshot, simulated]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}:
    get:
      operationId: getJob
      summary: One job, with its earlier runs and its GPU use
      tags: [Jobs]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/job'}
      - name: submitted_at
        in: query
        description: The `submitted_at` of any of the job's runs. Without it, an id that Slurm has used twice means the newer job.
        schema: {type: string}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/output:
    post:
      operationId: readJobOutput
      summary: Read the end of a job's output or errors
      description: The task's `output` has the last 64 KiB as they were written, and its `file` has them as a terminal shows them.
      tags: [Jobs]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/job'}
      - name: submitted_at
        in: query
        description: The `submitted_at` of any of the job's runs. Without it, an id that Slurm has used twice means the newer job.
        schema: {type: string}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties: {errors: {type: boolean, description: Read the file that has its standard error.}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties: {task: {type: integer, description: To poll. A dry run has none.}, dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                type: object
                properties: {task: {type: integer, description: To poll. A dry run has none.}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/cancel:
    post:
      operationId: cancelJob
      summary: Cancel a job
      description: The first part of a heterogeneous job takes every part with it, as it does for Requeue.
      tags: [Jobs]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/job'}
      - name: submitted_at
        in: query
        description: The `submitted_at` of any of the job's runs. Without it, an id that Slurm has used twice means the newer job.
        schema: {type: string}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties: {whole_array: {type: boolean, description: Every task of the job's array.}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: integer, description: To poll. A dry run has none.}
                  does: {type: string, description: What becomes of which jobs.}
                  dry_run: {const: true}
                required: [does, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: integer, description: To poll. A dry run has none.}
                  does: {type: string, description: What becomes of which jobs.}
                required: [does]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/hold:
    post:
      operationId: holdJob
      summary: Keep a pending job from starting
      tags: [Jobs]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/job'}
      - name: submitted_at
        in: query
        description: The `submitted_at` of any of the job's runs. Without it, an id that Slurm has used twice means the newer job.
        schema: {type: string}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties: {whole_array: {type: boolean, description: Every task of the job's array.}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: integer, description: To poll. A dry run has none.}
                  does: {type: string, description: What becomes of which jobs.}
                  dry_run: {const: true}
                required: [does, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: integer, description: To poll. A dry run has none.}
                  does: {type: string, description: What becomes of which jobs.}
                required: [does]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/release:
    post:
      operationId: releaseJob
      summary: Let a held job start
      tags: [Jobs]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/job'}
      - name: submitted_at
        in: query
        description: The `submitted_at` of any of the job's runs. Without it, an id that Slurm has used twice means the newer job.
        schema: {type: string}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties: {whole_array: {type: boolean, description: Every task of the job's array.}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: integer, description: To poll. A dry run has none.}
                  does: {type: string, description: What becomes of which jobs.}
                  dry_run: {const: true}
                required: [does, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: integer, description: To poll. A dry run has none.}
                  does: {type: string, description: What becomes of which jobs.}
                required: [does]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/requeue:
    post:
      operationId: requeueJob
      summary: End a batch job and queue it again
      tags: [Jobs]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/job'}
      - name: submitted_at
        in: query
        description: The `submitted_at` of any of the job's runs. Without it, an id that Slurm has used twice means the newer job.
        schema: {type: string}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties: {whole_array: {type: boolean, description: Every task of the job's array.}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: integer, description: To poll. A dry run has none.}
                  does: {type: string, description: What becomes of which jobs.}
                  dry_run: {const: true}
                required: [does, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: integer, description: To poll. A dry run has none.}
                  does: {type: string, description: What becomes of which jobs.}
                required: [does]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/jobs/{job}/time-limit:
    post:
      operationId: setJobTimeLimit
      summary: Change a job's time limit
      tags: [Jobs]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/job'}
      - name: submitted_at
        in: query
        description: The `submitted_at` of any of the job's runs. Without it, an id that Slurm has used twice means the newer job.
        schema: {type: string}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                time_limit: {type: string, description: 'As Slurm writes it: 90, 30:00, 2-12 or UNLIMITED. 0 is refused.'}
                end_now: {type: boolean, description: Accepts a limit that the job has already passed.}
              required: [time_limit]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: integer, description: To poll. A dry run has none.}
                  does: {type: string, description: What becomes of which jobs.}
                  dry_run: {const: true}
                required: [does, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: integer, description: To poll. A dry run has none.}
                  does: {type: string, description: What becomes of which jobs.}
                required: [does]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/console-key:
    get:
      operationId: getConsoleKey
      summary: Read the public key to install on machines
      tags: [Machines]
      parameters: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties: {public_key: {type: string, description: One line for authorized_keys.}}
                required: [public_key]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines:
    get:
      operationId: listMachines
      summary: List the registered machines
      tags: [Machines]
      parameters:
      - name: state
        in: query
        schema: {type: string, enum: [free, in_use, maintenance, held, unaccepted, unchecked, failing]}
      - {name: site, in: query, schema: {type: string}}
      - {name: plan, in: query, description: 'A plan''s name, or `service`.', schema: {type: string}}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      - {name: sort, in: query, schema: {type: string, enum: [name, site, plan, state]}}
      - {$ref: '#/components/parameters/order'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Machine'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: registerMachines
      summary: Register one machine or a hostlist
      description: All or none. Read a machine until `checking` is false to learn what preflight found.
      tags: [Machines]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/MachineRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Machine'}}
                  ignored_columns: {type: array, items: {type: string}}
                  dry_run: {const: true}
                required: [items, ignored_columns, dry_run]
        "201":
          description: Created
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Machine'}}
                  ignored_columns: {type: array, items: {type: string}}
                required: [items, ignored_columns]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machine-imports:
    post:
      operationId: importMachines
      summary: Register the machines of a CSV file
      description: All or none. `dry_run` gives a preview.
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody: {required: true, content: {text/csv: {}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Machine'}}
                  ignored_columns: {type: array, items: {type: string}}
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [items, ignored_columns, dry_run, preview]
        "201":
          description: Created
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Machine'}}
                  ignored_columns: {type: array, items: {type: string}}
                required: [items, ignored_columns]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machine-keys:
    post:
      operationId: acceptHostKeys
      summary: Accept the host keys that several machines offer, all or none
      tags: [Machines]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                keys:
                  type: array
                  items:
                    type: object
                    properties: {machine: {type: string}, fingerprint: {type: string}}
                    required: [machine, fingerprint]
              required: [keys]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}:
    get:
      operationId: getMachine
      summary: Read a machine, with its hardware and findings
      tags: [Machines]
      parameters: [{$ref: '#/components/parameters/machine'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Machine'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: editMachine
      summary: Change a machine
      description: Missing fields stay, and null clears one. The machine is checked again.
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/MachineRequest'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Machine'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeMachine
      summary: Forget a machine that is not in use
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/accept-key:
    post:
      operationId: acceptHostKey
      summary: Accept the key on offer by naming its fingerprint
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {fingerprint: {type: string}}, required: [fingerprint]}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Machine'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/check:
    post:
      operationId: checkMachine
      summary: Run preflight again
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Machine'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/maintenance:
    post:
      operationId: beginMaintenance
      summary: Keep the machine from new clusters
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                reason: {type: string, maxLength: 200, description: For other operators; up to 200 characters.}
              required: [reason]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Machine'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: endMaintenance
      summary: End maintenance
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Machine'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/mark-clean:
    post:
      operationId: markMachineClean
      summary: State that a held machine was cleaned by hand
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Machine'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/mark-reimaged:
    post:
      operationId: markMachineReimaged
      summary: State that a machine was reinstalled by hand, so that any project may have it
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Machine'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/work:
    get:
      operationId: getMachineWork
      summary: Read the machine's newest cleaning, reboot, power-cycle or reimage, with its output
      tags: [Machines]
      parameters: [{$ref: '#/components/parameters/machine'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Operation'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/clean:
    post:
      operationId: cleanMachine
      summary: Remove what a cluster left on a machine that is not in use, and free it
      description: Follow the operation at the machine's `work`.
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/reboot:
    post:
      operationId: rebootMachine
      summary: Reboot a machine that is not in use
      description: Follow the operation at the machine's `work`.
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/power-cycle:
    post:
      operationId: powerCycleMachine
      summary: Run the site's power-cycle command, even if a cluster is using the machine
      description: Follow the operation at the machine's `work`.
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/reimage:
    post:
      operationId: reimageMachine
      summary: Run the site's reimage command on a machine that is not in use
      description: '`erases` names the files that the machine keeps for others. The operation fails, and erases nothing, if it finds more. Follow it at the machine''s `work`.'
      tags: [Machines]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Erasure'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Erasure'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/members:
    get:
      operationId: listMembers
      summary: List members
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - name: group
        in: query
        description: Only the members of this group.
        schema: {type: string, maxLength: 32}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Member'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                  lagging_nodes: {type: array, items: {type: string}, description: Nodes that missed a change.}
                required: [items, total, next, lagging_nodes]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createMember
      summary: Create a member
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/MemberRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Member'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Member'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/import-members:
    post:
      operationId: importMembers
      summary: Create members from a CSV file, all or none
      description: A dry run is the preview.
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody: {required: true, content: {text/csv: {}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/MemberImport'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/MemberImport'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/members/{login}:
    get:
      operationId: getMember
      summary: Get a member
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/login'}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Member'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: updateMember
      summary: Change a member
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/login'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/MemberChange'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Member'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Member'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/members/{login}/remove:
    post:
      operationId: removeMember
      summary: Remove a member, and keep their files
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/login'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                jobs: {type: string, enum: [finish, cancel]}
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
              required: [jobs]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Member'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Member'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/members/{login}/disable:
    post:
      operationId: disableMember
      summary: End a member's access and sessions
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/login'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                jobs: {type: string, enum: [finish, cancel]}
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
              required: [jobs]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Member'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Member'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/members/{login}/enable:
    post:
      operationId: enableMember
      summary: Let a member in again
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/login'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Member'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Member'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/groups:
    get:
      operationId: listMemberGroups
      summary: List groups
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/MemberGroup'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createMemberGroup
      summary: Create a group
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/MemberGroupRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/MemberGroup'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/MemberGroup'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/groups/{group}:
    get:
      operationId: getMemberGroup
      summary: Get a group
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/group'}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/MemberGroup'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: updateMemberGroup
      summary: Change a group's limits
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/group'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/MemberGroupLimits'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/MemberGroup'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/MemberGroup'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteMemberGroup
      summary: Delete a group
      tags: [Members]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/group'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/monitoring:
    get:
      operationId: getMonitoring
      summary: Read a cluster's or a worker's figures over time
      tags: [Monitoring]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - name: node
        in: query
        description: Without it, the whole cluster.
        schema: {type: string}
      - name: range
        in: query
        schema: {type: string, default: "1h", enum: ["1h", "6h", "24h", "7d", "30d"]}
      - name: from
        in: query
        description: An RFC 3339 time, in place of `range`.
        schema: {type: string}
      - {name: to, in: query, description: 'Without it, now.', schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  from:
                    type: [string, "null"]
                    format: date-time
                    description: Point N of each series starts N steps after it.
                  to: {type: [string, "null"], format: date-time}
                  step_seconds: {type: integer}
                  simulated_gpus: {type: boolean}
                  series:
                    type: object
                    additionalProperties: {type: array, items: {type: [number, "null"]}}
                    description: '`utilisation` and `memory` in per cent, `temperature` and `hottest` in Celsius, `power` in watts for each GPU, `jobs_running`, `jobs_pending`, `nodes_available`, `nodes_unavailable`, `gpus_allocated` and `gpus`. Null is no data.'
                  events:
                    type: array
                    items:
                      type: object
                      properties:
                        at: {type: [string, "null"], format: date-time}
                        kind: {type: string, enum: [xid, reboot, operation]}
                        text: {type: string}
                      required: [at, kind, text]
                required: [from, to, step_seconds, simulated_gpus, series, events]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/logs:
    get:
      operationId: readLog
      summary: Read the end of a node's log, or of the provisioning output
      description: '`offset` counts back from the end, and `next` leads to older lines. Within a page the oldest is first.'
      tags: [Logs]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - name: node
        in: query
        description: Without it, the provisioning output of all nodes.
        schema: {type: string}
      - name: log
        in: query
        schema: {type: string, enum: [slurmctld, slurmdbd, mariadb, slurmd, sshd, munge, provisioning]}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        at: {type: [string, "null"], format: date-time}
                        node: {type: [string, "null"]}
                        text: {type: string}
                      required: [at, node, text]
                  total: {type: integer}
                  next: {type: [string, "null"]}
                  log: {type: string}
                  read_at: {type: [string, "null"], format: date-time}
                  fault: {type: [string, "null"], description: Why the last attempt to read the node failed.}
                required: [items, total, next, log, read_at, fault]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/refresh:
    post:
      operationId: refreshCluster
      summary: Ask for fresh snapshots
      description: They have come once `snapshot.awaited` is false in the calls that read them.
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202": {description: Accepted, content: {application/json: {schema: {type: object}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/tasks/{id}:
    get:
      operationId: getTask
      summary: Poll a short task. Tasks are kept for ten minutes
      tags: [Operations]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/id'}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Task'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/addresses:
    get:
      operationId: listAddresses
      summary: List the project's addresses
      tags: [Network]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Address'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: reserveNewAddress
      summary: Reserve a free public address of a site
      tags: [Network]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json: {schema: {type: object, properties: {site: {type: string}}, required: [site]}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Address'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/Address'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/address-pools:
    get:
      operationId: listAddressPools
      summary: List the ranges that each site hands out
      tags: [Network]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/AddressPool'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/addresses/{id}:
    get:
      operationId: getAddress
      summary: Read an address
      tags: [Network]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/id'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Address'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: releaseAddress
      summary: Release a Reserved address
      description: One that a cluster has stays there, as Floating.
      tags: [Network]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/addresses/{id}/reserve:
    post:
      operationId: reserveAddress
      summary: Reserve a cluster's Floating address
      tags: [Network]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Address'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/network:
    get:
      operationId: getNetwork
      summary: Read the cluster's addresses and security groups
      tags: [Network]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/cluster'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/ClusterNetwork'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/network/public-ip:
    post:
      operationId: attachPublicIp
      summary: Attach a Reserved address in place of the present one
      description: Without `address`, a login node that has no public address gets a Floating one.
      tags: [Network]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {type: object, properties: {address: {type: string}}}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: detachPublicIp
      summary: Detach the Reserved address
      description: A Floating address takes its place, if the site has one left.
      tags: [Network]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/network/vpc-ip:
    post:
      operationId: attachVpcIp
      summary: Attach a free private address
      tags: [Network]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: detachVpcIp
      summary: Detach the private address
      tags: [Network]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/network/apply:
    post:
      operationId: applyAddresses
      summary: Try again to attach and detach what failed
      tags: [Network]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/security-groups:
    post:
      operationId: attachSecurityGroup
      summary: Attach a security group
      tags: [Security groups]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json: {schema: {type: object, properties: {name: {type: string}}, required: [name]}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/security-groups/{group}:
    delete:
      operationId: detachSecurityGroup
      summary: Detach a security group
      description: "409 for the last group with port 22."
      tags: [Security groups]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/group'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/security-groups:
    get:
      operationId: listSecurityGroups
      summary: List security groups
      tags: [Security groups]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/SecurityGroup'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createSecurityGroup
      summary: Create a security group without rules
      tags: [Security groups]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/SecurityGroupRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/SecurityGroup'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/SecurityGroup'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/security-groups/{group}:
    get:
      operationId: getSecurityGroup
      summary: Read a security group, and how far its rules have reached each cluster
      tags: [Security groups]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/group'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/SecurityGroup'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteSecurityGroup
      summary: Delete a security group that no live cluster uses
      tags: [Security groups]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/group'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/security-groups/{group}/apply:
    post:
      operationId: applySecurityGroup
      summary: Send the rules to the group's clusters again
      tags: [Security groups]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/group'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/SecurityGroup'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content: {application/json: {schema: {$ref: '#/components/schemas/SecurityGroup'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/security-groups/{group}/rules:
    post:
      operationId: addSecurityRule
      summary: Add a rule
      description: An operation brings it to each live cluster; the group's `clusters` tell when.
      tags: [Security groups]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/group'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/SecurityRuleRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/SecurityRule'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/SecurityRule'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/security-groups/{group}/rules/{id}:
    patch:
      operationId: changeSecurityRule
      summary: Change a rule's source
      tags: [Security groups]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/group'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties: {source: {type: string, maxLength: 100, description: 'Such as `192.0.2.7` or `2001:db8::/32`.'}}
              required: [source]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/SecurityRule'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeSecurityRule
      summary: Remove a rule
      description: "409 for a live cluster's last rule for port 22."
      tags: [Security groups]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/group'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/nodes:
    get:
      operationId: listNodes
      summary: List the workers, with their state and health
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {name: state, in: query, description: Such as `Idle`., schema: {type: string}}
      - {name: health, in: query, description: Such as `XID Error`., schema: {type: string}}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Node'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                  auto_drain: {type: boolean, description: Whether `auto_repair` is `on` or `ask`.}
                  auto_repair: {type: string, enum: ["on", ask, "off"]}
                  controller: {$ref: '#/components/schemas/HeadNode'}
                  login: {$ref: '#/components/schemas/HeadNode'}
                  snapshot: {$ref: '#/components/schemas/Snapshot'}
                required: [items, total, next, auto_drain, auto_repair, controller, login, snapshot]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/nodes/{node}:
    get:
      operationId: getNode
      summary: Read a worker, with each GPU, its jobs and its XID history
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/node'}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/NodeInFull'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/nodes/{node}/drain:
    post:
      operationId: drainNode
      summary: Keep new jobs off a worker
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/node'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {reason: {type: string, maxLength: 200}}, required: [reason]}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties: {task: {type: integer, description: To poll. A dry run has none.}, dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                type: object
                properties: {task: {type: integer, description: To poll. A dry run has none.}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/nodes/{node}/resume:
    post:
      operationId: resumeNode
      summary: Return a worker to service
      description: "409 while it has a fault or is being repaired."
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/node'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties: {task: {type: integer, description: To poll. A dry run has none.}, dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                type: object
                properties: {task: {type: integer, description: To poll. A dry run has none.}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/nodes/{node}/reboot:
    post:
      operationId: rebootNode
      summary: Drain, reboot and check a worker
      description: By default it waits for jobs. With `now` they are requeued, or cancelled where they cannot be.
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/node'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                when: {type: string, default: wait, enum: [wait, now]}
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  jobs:
                    type: array
                    items: {$ref: '#/components/schemas/NodeJob'}
                    description: The jobs that run there.
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [jobs, dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                type: object
                properties:
                  jobs:
                    type: array
                    items: {$ref: '#/components/schemas/NodeJob'}
                    description: The jobs that run there.
                  operation: {type: integer}
                required: [jobs, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/auto-drain:
    put:
      operationId: setAutoDrain
      summary: Switch the draining of workers with GPU faults on or off
      description: Off is the repair mode `off`. On is `ask`, unless the mode is `on` already.
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json: {schema: {type: object, properties: {enabled: {type: boolean}}, required: [enabled]}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties: {enabled: {type: boolean}, dry_run: {const: true}}
                required: [enabled]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/operations:
    get:
      operationId: listOperations
      summary: List a cluster's operations, newest first, without their steps
      tags: [Operations]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/OperationInBrief'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/operations/{id}:
    get:
      operationId: getOperation
      summary: Read an operation, with its steps and their output
      tags: [Operations]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/id'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Operation'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/operations/{id}/cancel:
    post:
      operationId: cancelOperation
      summary: Ask an operation to stop
      description: A cancelled creation leaves the cluster Failed. Terminate and Delete cannot be cancelled.
      tags: [Operations]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/operations/{id}/retry:
    post:
      operationId: retryOperation
      summary: Queue a cluster's newest operation again, after it failed or was cancelled
      tags: [Operations]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                type: object
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/operations/{id}/dismiss:
    post:
      operationId: dismissOperation
      summary: Close a failure's banner on the cluster's pages, for the caller alone
      tags: [Operations]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/operations/{id}/give-up:
    post:
      operationId: giveUpOperation
      summary: Give up what a failed check after a restore could not adopt, so that the cluster takes changes again
      tags: [Operations]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/auto-repair:
    get:
      operationId: getAutoRepair
      summary: Read how far Drover goes by itself when a worker fails
      tags: [Incidents]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/cluster'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  mode:
                    type: string
                    enum: ["on", ask, "off"]
                    description: '`on` repairs. `ask` drains the worker and waits for an admin. `off` only shows the fault.'
                required: [mode]
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: setAutoRepair
      summary: Choose how far Drover goes by itself when a worker fails
      tags: [Incidents]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                mode:
                  type: string
                  enum: ["on", ask, "off"]
                  description: '`on` repairs. `ask` drains the worker and waits for an admin. `off` only shows the fault.'
              required: [mode]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  mode:
                    type: string
                    enum: ["on", ask, "off"]
                    description: '`on` repairs. `ask` drains the worker and waits for an admin. `off` only shows the fault.'
                  dry_run: {const: true}
                required: [mode]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/incidents:
    get:
      operationId: listIncidents
      summary: List what went wrong with workers, newest first
      tags: [Incidents]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - name: state
        in: query
        description: '`open` is all but `resolved`, and `waiting` all that an admin can approve.'
        schema:
          type: string
          enum: [open, waiting, repairing, asking, halted, attention, watching, resolved]
      - name: kind
        in: query
        schema: {type: string, enum: [gpu, hardware, check, silence, boot]}
      - {name: node, in: query, schema: {type: string, maxLength: 100}}
      - name: job
        in: query
        description: The id of a job that was hit, or the number of an array or a heterogeneous job.
        schema: {type: string, maxLength: 100}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/IncidentInBrief'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/incidents/{id}:
    get:
      operationId: getIncident
      summary: Read an incident, with its evidence and steps
      tags: [Incidents]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/id'}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Incident'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/incidents/{id}/approve:
    post:
      operationId: approveRepair
      summary: Let a repair go on, or try it again
      description: "409 unless the incident is `asking`, `halted` or `attention`."
      tags: [Incidents]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/RepairApproval'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content: {application/json: {schema: {$ref: '#/components/schemas/RepairApproval'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/repairs/approve:
    post:
      operationId: approveAllRepairs
      summary: Let all repairs go on that are `asking` or `halted`
      description: A worker that a person has drained, or reserved for maintenance, is left out. 409 where none remains.
      tags: [Incidents]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/RepairApproval'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content: {application/json: {schema: {$ref: '#/components/schemas/RepairApproval'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/machines/{machine}/incidents:
    get:
      operationId: listMachineIncidents
      summary: List a machine's incidents in all the clusters that it has served, newest first
      tags: [Incidents]
      parameters:
      - {$ref: '#/components/parameters/machine'}
      - name: state
        in: query
        description: '`open` is all but `resolved`, and `waiting` all that an admin can approve.'
        schema:
          type: string
          enum: [open, waiting, repairing, asking, halted, attention, watching, resolved]
      - name: kind
        in: query
        schema: {type: string, enum: [gpu, hardware, check, silence, boot]}
      - {name: node, in: query, schema: {type: string, maxLength: 100}}
      - name: job
        in: query
        description: The id of a job that was hit, or the number of an array or a heterogeneous job.
        schema: {type: string, maxLength: 100}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/q'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Incident'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/configure:
    post:
      operationId: configureSlurm
      summary: Change the Slurm configuration (admins)
      description: A missing key keeps its value, and empty text removes it. Slurm's own verdict comes with the operation. 409 where nothing differs, where another version is being applied, and where `base_version` is no longer in force.
      tags: [Slurm configuration]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                extra_conf: {type: string, description: 'Lines of slurm.conf, at most 32 KiB.'}
                worker_prolog: {type: string}
                worker_epilog: {type: string}
                controller_prolog: {type: string}
                controller_epilog: {type: string}
                partitions:
                  type: array
                  items: {$ref: '#/components/schemas/Partition'}
                  maxItems: 50
                  description: All of them but the managed one. One that is left out is deleted.
                base_version:
                  type: integer
                  description: The version that you read. With another in force the answer is 409.
                when:
                  type: string
                  default: drain
                  enum: [drain, now]
                  description: For the jobs of a partition that goes. `now` requeues or cancels running ones and moves queued ones to main.
                if_busy:
                  type: string
                  default: stop
                  enum: [stop, beside, untried]
                  description: For a new worker prolog or epilog, where no worker is idle to try it. `stop` rolls the change back, `beside` runs the script once on a worker that has jobs, and `untried` puts it in force as it is.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/SlurmPreview'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/SlurmPreview'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/configuration:
    get:
      operationId: getSlurmConfiguration
      summary: Read the Slurm configuration in force (admins)
      tags: [Slurm configuration]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/cluster'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/SlurmVersion'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/configuration/versions:
    get:
      operationId: listSlurmVersions
      summary: List every version of the Slurm configuration, newest first (admins)
      tags: [Slurm configuration]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/SlurmVersionInBrief'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/configuration/versions/{id}:
    get:
      operationId: getSlurmVersion
      summary: Read one version, with what it changed; 0 is the empty one (admins)
      tags: [Slurm configuration]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/id'}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/SlurmVersion'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/configuration/versions/{id}/restore:
    post:
      operationId: restoreSlurmVersion
      summary: Apply an earlier version again, as a new one (admins)
      tags: [Slurm configuration]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              allOf: [{$ref: '#/components/schemas/SlurmChangeOptions'}]
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/SlurmPreview'}]
                properties:
                  dry_run: {const: true}
                  preview: {type: string, description: To send back with the real call.}
                required: [dry_run, preview]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/SlurmPreview'}]
                properties: {operation: {type: integer}}
                required: [operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/volumes:
    get:
      operationId: listVolumes
      summary: List the volumes granted to the project
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Volume'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createVolume
      summary: Create a volume
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/VolumeRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Volume'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/Volume'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/volumes/{name}:
    get:
      operationId: getVolume
      summary: Read a volume
      tags: [Volumes]
      parameters: [{$ref: '#/components/parameters/project'}, {$ref: '#/components/parameters/name'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Volume'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteVolume
      summary: Delete a volume that is not mounted, keeping its files
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/VolumeDeleted'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/volumes/{name}/check:
    post:
      operationId: checkVolume
      summary: Ask for a health check, and poll until check_pending is false
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Volume'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content: {application/json: {schema: {$ref: '#/components/schemas/Volume'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/volumes/{name}/access:
    put:
      operationId: setVolumeAccess
      summary: Choose who may write to a volume
      description: Poll each cluster's mounts until `folders_state` is no longer `applying`.
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/VolumeAccessRequest'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Volume'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/volumes/{name}/grant:
    put:
      operationId: grantVolume
      summary: Grant a volume to the project (operators)
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: revokeVolume
      summary: Revoke it, unless the project has it mounted (operators)
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "204": {description: No Content}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/volumes:
    get:
      operationId: listAllVolumes
      summary: List all volumes (operators)
      tags: [Volumes]
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Volume'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createAnyVolume
      summary: Create a volume (operators)
      tags: [Volumes]
      parameters: [{$ref: '#/components/parameters/dry_run'}, {$ref: '#/components/parameters/Idempotency-Key'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/VolumeRequest'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Volume'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/Volume'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/volumes/{name}:
    get:
      operationId: getAnyVolume
      summary: Read a volume (operators)
      tags: [Volumes]
      parameters: [{$ref: '#/components/parameters/name'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Volume'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: editVolume
      summary: Change a volume's source or its projects (operators)
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/VolumeChange'}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/Volume'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteAnyVolume
      summary: Delete a volume that is not mounted, keeping its files (operators)
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: '#/components/schemas/VolumeDeleted'}], properties: {dry_run: {const: true}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/volumes/{name}/check:
    post:
      operationId: checkAnyVolume
      summary: Ask for a health check, and poll until check_pending is false (operators)
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Volume'}]
                properties: {dry_run: {const: true}}
                required: [dry_run]
        "202":
          description: Accepted
          content: {application/json: {schema: {$ref: '#/components/schemas/Volume'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/volumes:
    get:
      operationId: listMounts
      summary: List the cluster's mounts
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/offset'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/ClusterMount'}}
                  total: {type: integer}
                  next: {type: [string, "null"]}
                required: [items, total, next]
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: mountVolume
      summary: Mount a volume on every node
      description: The operation fails, and changes no node, where the path holds files.
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/LiveMount'}}}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/volumes/{name}:
    delete:
      operationId: unmountVolume
      summary: Unmount a volume from every node
      description: "409 for the last volume and the one with the homes. The operation fails, naming the processes, where it is in use."
      tags: [Volumes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/name'}
      - name: mount_path
        in: query
        description: Needed where the volume is mounted more than once.
        schema: {type: string}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json: {schema: {type: object, properties: {dry_run: {const: true}}, required: [dry_run]}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {type: object, properties: {operation: {type: integer}}, required: [operation]}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/retry:
    post:
      operationId: retryCreation
      summary: Run the creation of a Failed cluster again
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                lifecycle_script: {type: string, description: Replaces the script; empty text removes it.}
                skip_lifecycle_script: {type: boolean, description: 'Keeps the script, but runs it on no node. Unchanged if left out.'}
                rerun_lifecycle_script:
                  type: boolean
                  default: false
                  description: Runs the script also on the nodes where it has succeeded.
                packages:
                  type: [array, string]
                  items: {type: string}
                  description: Up to 100 Debian packages for every node, beyond the image's. Commas, spaces and line ends all separate names. It replaces the cluster's list, which stays if this is left out.
                slurm: {$ref: '#/components/schemas/SlurmTexts'}
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/update-ssh-keys:
    post:
      operationId: updateSshKeys
      summary: Make the chosen keys root's only ones
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                ssh_keys: {type: array, items: {type: string}, maxItems: 50}
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For jobs in the way. `now` requeues those that can be requeued, and cancels the rest.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
              required: [ssh_keys]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/update-image:
    post:
      operationId: updateImage
      summary: Roll the cluster to another image, node by node
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                image: {type: string}
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For jobs in the way. `now` requeues those that can be requeued, and cancels the rest.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
              required: [image]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/install-packages:
    post:
      operationId: installPackages
      summary: Change the further packages, and install them on every node
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                packages:
                  type: [array, string]
                  items: {type: string}
                  description: Up to 100 Debian packages for every node, beyond the image's. Commas, spaces and line ends all separate names. It replaces the cluster's list, which stays if this is left out.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/scale:
    post:
      operationId: scaleCluster
      summary: Add or remove workers
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                workers:
                  type: integer
                  minimum: 1
                  maximum: 256
                  description: The size wanted. It may be left out where `remove` is given.
                remove:
                  type: array
                  items: {type: string}
                  description: The workers to remove. Idle ones are chosen otherwise.
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For jobs in the way. `now` requeues those that can be requeued, and cancels the rest.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/nodes/{node}/replace:
    post:
      operationId: replaceNode
      summary: Give a worker another machine under the same name
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/node'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For jobs in the way. `now` requeues those that can be requeued, and cancels the rest.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/commit:
    post:
      operationId: commitCluster
      summary: Convert a running On-Demand cluster to a committed plan
      description: The whole term is charged at once, and never refunded. The operation has already succeeded.
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                term:
                  type: [string, number]
                  description: "1-month, 3-month, 6-month, 1-year, 2-year or 3-year; or a number of months."
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
              required: [term]
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/restart-workers:
    post:
      operationId: restartWorkers
      summary: Restart slurmd and munge on every worker
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For jobs in the way. `now` requeues those that can be requeued, and cancels the rest.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/restart-cluster:
    post:
      operationId: restartCluster
      summary: Restart the services of every node
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For jobs in the way. `now` requeues those that can be requeued, and cancels the rest.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/restart-login:
    post:
      operationId: restartLogin
      summary: Restart sshd and munge on the login node
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For jobs in the way. `now` requeues those that can be requeued, and cancels the rest.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/reconfigure:
    post:
      operationId: reconfigureCluster
      summary: Apply the stored settings again
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For jobs in the way. `now` requeues those that can be requeued, and cancels the rest.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/check:
    post:
      operationId: runChecks
      summary: Run active checks on idle workers
      description: The operation succeeds whether or not the workers pass. `listChecks` has the results.
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                level:
                  type: integer
                  minimum: 1
                  maximum: 3
                  default: 1
                  description: DCGM's level. From 2, pairs of workers are measured too.
                nodes:
                  type: array
                  items: {type: string}
                  maxItems: 256
                  description: The workers to check. All otherwise.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/actions/terminate:
    post:
      operationId: terminateCluster
      summary: Release a cluster's machines and keep its record
      description: It overrides whatever is under way. Running jobs end. Volumes keep their data.
      tags: [Clusters]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/nodes/controller/reboot:
    post:
      operationId: rebootController
      summary: Stop Slurm in good order and reboot the controller
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For the jobs of `srun` and `salloc`, which end with the login node. `now` does not wait for them.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/nodes/controller/replace:
    post:
      operationId: replaceController
      summary: Give the controller another machine, with its queue and history
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For the jobs of `srun` and `salloc`, which end with the login node. `now` does not wait for them.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/nodes/login/reboot:
    post:
      operationId: rebootLogin
      summary: Reboot the login node
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For the jobs of `srun` and `salloc`, which end with the login node. `now` does not wait for them.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects/{project}/clusters/{cluster}/nodes/login/replace:
    post:
      operationId: replaceLogin
      summary: Give the login node another machine, with its addresses and host key
      tags: [Nodes]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/preview'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                when:
                  type: string
                  default: wait
                  enum: [wait, now]
                  description: For the jobs of `srun` and `salloc`, which end with the login node. `now` does not wait for them.
                preview: {type: [string, object], description: 'What the dry run answered as `preview`, or its `id`.'}
      responses:
        "200":
          description: A dry run. Nothing has changed.
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, dry_run: {const: true}}
                required: [preview, dry_run]
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                allOf: [{$ref: '#/components/schemas/Cluster'}]
                properties: {preview: {$ref: '#/components/schemas/ChangePreview'}, operation: {type: integer}}
                required: [preview, operation]
        default: {$ref: '#/components/responses/Problem'}
components:
  securitySchemes: {token: {type: http, scheme: bearer}}
  parameters:
    dry_run: {name: dry_run, in: query, schema: {type: boolean, default: false}}
    Idempotency-Key: {name: Idempotency-Key, in: header, schema: {type: string, maxLength: 255}}
    limit:
      name: limit
      in: query
      description: Without it, 100; for a cluster's nodes, all.
      schema: {type: integer, minimum: 1, maximum: 500}
    offset:
      name: offset
      in: query
      schema: {type: integer, minimum: 0, maximum: 2147483647, default: 0}
    id: {name: id, in: path, required: true, schema: {type: integer}}
    q:
      name: q
      in: query
      description: Text to search for.
      schema: {type: string, maxLength: 200}
    project: {name: project, in: path, required: true, schema: {type: string}}
    user: {name: user, in: path, required: true, schema: {type: string}}
    preview:
      name: preview
      in: query
      description: What the dry run answered as `preview`, or its `id`.
      schema: {type: string}
    cluster: {name: cluster, in: path, required: true, schema: {type: string}}
    rule: {name: rule, in: path, required: true, schema: {type: string}}
    channel: {name: channel, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}}
    file: {name: file, in: path, required: true, schema: {type: string}}
    order: {name: order, in: query, schema: {type: string, default: asc, enum: [asc, desc]}}
    job:
      name: job
      in: path
      required: true
      description: Such as 812, 812_4 or 812+1.
      schema: {type: string}
    machine: {name: machine, in: path, required: true, schema: {type: string}}
    login: {name: login, in: path, required: true, schema: {type: string}}
    group: {name: group, in: path, required: true, schema: {type: string}}
    node: {name: node, in: path, required: true, schema: {type: string}}
  responses:
    Problem:
      description: A refusal
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
  schemas:
    Account:
      type: object
      properties: {name: {type: string}, operator: {type: boolean}}
      required: [name, operator]
    PasswordChange:
      type: object
      properties:
        old_password: {type: string}
        password: {type: string, minLength: 10, maxLength: 200}
        end_tokens:
          type: boolean
          default: true
          description: Ends all the caller's tokens but the one in this request.
      required: [old_password, password]
    ApiToken:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        created_at: {type: [string, "null"], format: date-time}
        expires_at: {type: [string, "null"], format: date-time}
        last_used_at: {type: [string, "null"], format: date-time}
        expired: {type: boolean}
        token: {type: string, description: Only in the answer that makes it.}
      required: [id, name, created_at, expires_at, last_used_at, expired]
    ApiTokenRequest:
      type: object
      properties:
        name: {type: string, maxLength: 100}
        days: {type: integer, minimum: 1, maximum: 3650, default: 90}
      required: [name]
    AuditEntry:
      type: object
      properties:
        id: {type: integer}
        at: {type: [string, "null"], format: date-time}
        project: {type: [string, "null"]}
        actor: {type: string}
        action: {type: string}
        subject: {type: string}
        detail: {type: [string, "null"]}
        address: {type: [string, "null"]}
        request_id: {type: [string, "null"]}
        outcome:
          type: [string, "null"]
          enum: [pending, succeeded, failed, cancelled, unknown, null]
          description: Of the work on nodes that the change asked for. Null where it needed none.
        outcome_reason: {type: [string, "null"]}
      required:
      - id
      - at
      - project
      - actor
      - action
      - subject
      - detail
      - address
      - request_id
      - outcome
      - outcome_reason
    Person:
      type: object
      properties:
        name: {type: string}
        state: {type: string, enum: [active, invited, disabled]}
        operator: {type: boolean}
        operator_by_group: {type: boolean, description: An operator through a group alone.}
        single_sign_on: {type: boolean}
        created_at: {type: [string, "null"], format: date-time}
        link_expires_at: {type: [string, "null"], format: date-time}
        link: {type: string, description: Only in the answer that makes it.}
      required: [name, state, operator, operator_by_group, single_sign_on, created_at, link_expires_at]
    PersonRequest:
      type: object
      properties: {name: {type: string, maxLength: 50}, operator: {type: boolean, default: false}}
      required: [name]
    PersonChange:
      type: object
      properties:
        disabled: {type: boolean}
        operator: {type: boolean}
        keep:
          type: [array, string]
          items: {type: string}
          maxItems: 2000
          description: The ways in that are not to end, by `id` or `kind`, or `all`.
        last_root_key:
          type: string
          enum: [remove]
          description: Without this, a change that would leave a cluster with no root key gives 409.
    WayIn:
      type: object
      properties:
        id: {type: string, description: For `keep`.}
        kind: {type: string, enum: [root_key, member, sudo, pasted_key, link]}
        description: {type: string}
        user: {type: string}
        project: {type: [string, "null"]}
        cluster: {type: [string, "null"]}
        login: {type: [string, "null"]}
        outlives_role:
          type: boolean
          description: It was kept when its person left, or is a last root key that nobody could be asked about.
      required: [id, kind, description, user, project, cluster, login, outlives_role]
    Project:
      type: object
      properties:
        name: {type: string}
        role: {type: string, enum: [viewer, researcher, admin, operator]}
      required: [name, role]
    ProjectRequest: {type: object, properties: {name: {type: string, maxLength: 50}}, required: [name]}
    ProjectPerson:
      type: object
      properties:
        name: {type: string}
        role:
          type: string
          enum: [viewer, researcher, admin]
          description: The higher of the role given by hand and group_role.
        group_role:
          type: [string, "null"]
          enum: [viewer, researcher, admin, null]
          description: What their groups give them.
        state: {type: string, enum: [active, invited, disabled]}
        link: {type: string, description: Only in the answer that makes it.}
      required: [name, role, group_role, state]
    ProjectPersonRequest:
      type: object
      properties:
        name: {type: string, maxLength: 50}
        role: {type: string, enum: [viewer, researcher, admin]}
        invite: {type: boolean, default: false, description: Makes a new account and its link.}
      required: [name, role]
    RoleRequest:
      type: object
      properties:
        role: {type: string, enum: [viewer, researcher, admin]}
        keep:
          type: [array, string]
          items: {type: string}
          maxItems: 2000
          description: The ways in that are not to end, by `id` or `kind`, or `all`.
        last_root_key:
          type: string
          enum: [remove]
          description: Without this, a change that would leave a cluster with no root key gives 409.
      required: [role]
    Lockout:
      type: object
      properties:
        cluster: {type: string}
        login: {type: string}
        description: {type: string}
        error: {type: [string, "null"], description: Of the last attempt.}
      required: [cluster, login, description, error]
    SingleSignOn:
      type: object
      properties:
        issuer: {type: [string, "null"], description: Null while single sign-on is off.}
        client_id: {type: [string, "null"]}
        groups_claim: {type: [string, "null"]}
        redirect_uri: {type: string, description: To register at the provider.}
      required: [issuer, client_id, groups_claim, redirect_uri]
    GroupMapping:
      type: object
      properties:
        id: {type: integer}
        group: {type: string}
        role: {type: string, enum: [viewer, researcher, admin, operator]}
        project: {type: [string, "null"]}
        people: {type: integer, description: How many were in the group at their last sign-in.}
      required: [id, group, role, project, people]
    GroupMappingRequest:
      type: object
      properties:
        group: {type: string, maxLength: 255, description: 'As the provider spells it, or * for everybody.'}
        role: {type: string, enum: [viewer, researcher, admin, operator]}
        project: {type: string, description: For every role but operator.}
      required: [group, role]
    SshKey:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        reference:
          type: string
          description: 'What `ssh_keys` calls it: the name, or OWNER/NAME once two people have given the same.'
        type: {type: string}
        public_key: {type: string}
        fingerprint: {type: string, description: As `ssh-keygen -l` prints it.}
        owner: {type: string}
        created_at: {type: [string, "null"], format: date-time}
        clusters: {type: array, items: {type: string}, description: Where it logs in as root.}
        members:
          type: array
          items: {type: string}
          description: The accounts that it opens, as CLUSTER/LOGIN.
        abandoned: {type: boolean, description: 'Its owner is disabled or has left, so no cluster can be given it.'}
      required:
      - id
      - name
      - reference
      - type
      - public_key
      - fingerprint
      - owner
      - created_at
      - clusters
      - members
      - abandoned
    Alert:
      type: object
      properties:
        id: {type: integer}
        state: {type: string, enum: [firing, ended]}
        rule: {type: string}
        signal:
          type: string
          enum:
          - gpu_fault
          - node_down
          - controller_down
          - gpu_temperature
          - gpu_idle
          - job_pending
          - disk_full
          - operation_failed
          - low_credit
        cluster: {type: [string, "null"]}
        subject: {type: string}
        summary: {type: string}
        incident: {type: [integer, "null"], description: The one that it tells of.}
        simulated_gpus: {type: boolean}
        fired_at: {type: [string, "null"], format: date-time}
        ended_at: {type: [string, "null"], format: date-time}
        outcome:
          type: [string, "null"]
          enum: [Resolved, Rule detached, Rule deleted, Cluster terminated, null]
        silenced_until: {type: [string, "null"], format: date-time}
      required:
      - id
      - state
      - rule
      - signal
      - cluster
      - subject
      - summary
      - incident
      - simulated_gpus
      - fired_at
      - ended_at
      - outcome
      - silenced_until
    AlertSilence:
      type: object
      properties:
        minutes: {type: integer, minimum: 0, maximum: 43200, description: "0 lifts the silence."}
        whole_rule: {type: boolean, description: Every subject of its rule on its cluster.}
      required: [minutes]
    Silence:
      type: object
      properties:
        id: {type: integer}
        rule: {type: string}
        cluster: {type: [string, "null"]}
        subject: {type: [string, "null"], description: Null for every subject.}
        until: {type: [string, "null"], format: date-time}
        created_by: {type: [string, "null"]}
        firing: {type: integer, description: How many alerts it covers now.}
      required: [id, rule, cluster, subject, until, created_by, firing]
    AlertRule:
      type: object
      properties:
        name: {type: string}
        signal:
          type: string
          enum:
          - gpu_fault
          - node_down
          - controller_down
          - gpu_temperature
          - gpu_idle
          - job_pending
          - disk_full
          - operation_failed
          - low_credit
        threshold: {type: [integer, "null"]}
        unit: {type: [string, "null"]}
        duration_minutes: {type: integer}
        channels: {type: array, items: {type: string}}
        clusters: {type: array, items: {type: string}}
      required: [name, signal, threshold, unit, duration_minutes, channels, clusters]
    AlertRuleRequest:
      type: object
      properties:
        name: {type: string, maxLength: 50}
        signal:
          type: string
          enum:
          - gpu_fault
          - node_down
          - controller_down
          - gpu_temperature
          - gpu_idle
          - job_pending
          - disk_full
          - operation_failed
          - low_credit
        threshold: {type: integer, minimum: 1}
        duration_minutes: {type: integer, minimum: 0, maximum: 1440}
        channels: {type: array, items: {type: string}}
    AlertAttachment:
      type: object
      properties: {rules: {type: array, items: {type: string}}}
      required: [rules]
    AlertChannel:
      type: object
      properties:
        name: {type: string}
        kind: {type: string, enum: [mail, webhook, slack]}
        recipients: {type: array, items: {type: string}}
        host: {type: [string, "null"]}
        rules: {type: array, items: {type: string}}
        problem: {type: [string, "null"]}
        secret: {type: string}
      required: [name, kind, recipients, host, rules, problem]
    AlertChannelRequest:
      type: object
      properties:
        name: {type: string, maxLength: 50}
        kind: {type: string, enum: [mail, webhook, slack]}
        recipients: {type: array, items: {type: string}, description: At most 20 different addresses.}
        url: {type: string, maxLength: 2000}
        every_rule: {type: boolean, description: Adds it to all of the project's rules.}
    AlertDelivery:
      type: object
      properties:
        id: {type: string}
        channel: {type: string}
        title: {type: string}
        state: {type: string, enum: [queued, delivered, failed]}
        attempts: {type: integer}
        result: {type: [string, "null"]}
        refused:
          type: array
          items: {type: string}
          description: Recipients who did not get a mail that was delivered to the others.
        created_at: {type: [string, "null"], format: date-time}
        due_at: {type: [string, "null"], format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
      required: [id, channel, title, state, attempts, result, refused, created_at, due_at, finished_at]
    Commitment:
      type: object
      properties:
        cluster: {type: string}
        plan: {type: string}
        workers: {type: integer}
        term: {type: string}
        prepaid: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        starts_at: {type: [string, "null"], format: date-time}
        ends_at: {type: [string, "null"], format: date-time}
      required: [cluster, plan, workers, term, prepaid, starts_at, ends_at]
    Billing:
      type: object
      properties:
        currency: {type: string}
        as_of: {type: [string, "null"], format: date-time}
        balance: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        set_aside: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        available: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        burn_rate: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        hours_left: {type: [integer, "null"], description: Null where nothing is charged by the hour.}
        warning: {type: [string, "null"]}
        commitments: {type: array, items: {$ref: '#/components/schemas/Commitment'}}
      required:
      - currency
      - as_of
      - balance
      - set_aside
      - available
      - burn_rate
      - hours_left
      - warning
      - commitments
    Charge:
      type: object
      properties:
        month: {type: string}
        name: {type: string}
        type: {type: string, enum: [cluster, private-cluster]}
        plan: {type: string}
        deleted: {type: boolean}
        hourly_charges: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        term_charges: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        amount: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
      required: [month, name, type, plan, deleted, hourly_charges, term_charges, amount]
    LedgerEntry:
      type: object
      properties:
        id: {type: [integer, "null"], description: Null for a charge that is not posted yet.}
        kind: {type: string, enum: [grant, correction, on-demand, committed, reservation]}
        subject: {type: [string, "null"]}
        description: {type: [string, "null"]}
        actor: {type: [string, "null"]}
        amount: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        starts_at: {type: [string, "null"], format: date-time}
        ends_at: {type: [string, "null"], format: date-time}
      required: [id, kind, subject, description, actor, amount, starts_at, ends_at]
    Currency: {type: object, properties: {currency: {type: string}}, required: [currency]}
    PrivateCluster:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        plan: {type: string}
        simulated: {type: boolean}
        nodes: {type: integer}
        used_nodes: {type: integer}
        free_nodes: {type: integer}
        hourly_price: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        hourly_total: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        created_at: {type: [string, "null"], format: date-time}
        ends_at: {type: [string, "null"], format: date-time}
        clusters: {type: array, items: {type: string}}
      required:
      - id
      - name
      - plan
      - simulated
      - nodes
      - used_nodes
      - free_nodes
      - hourly_price
      - hourly_total
      - created_at
      - ends_at
      - clusters
    Usage:
      type: object
      properties:
        gpu_hours_allocated: {type: number}
        gpu_hours_measured: {type: number, description: The part of the allocated hours for which there are readings.}
        gpu_hours_busy: {type: [number, "null"], description: 'Of the measured hours, weighted by utilisation.'}
        simulated_gpus: {type: boolean}
        name: {type: string}
        gpu_hours_available: {type: [number, "null"]}
        idle_share: {type: [number, "null"], description: 'Of the available hours, from 0 to 1.'}
        cost: {type: [string, "null"], pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
      required:
      - gpu_hours_allocated
      - gpu_hours_measured
      - gpu_hours_busy
      - simulated_gpus
      - name
      - gpu_hours_available
      - idle_share
      - cost
    WastefulJob:
      type: object
      properties:
        gpu_hours_allocated: {type: number}
        gpu_hours_measured: {type: number, description: The part of the allocated hours for which there are readings.}
        gpu_hours_busy: {type: [number, "null"], description: 'Of the measured hours, weighted by utilisation.'}
        simulated_gpus: {type: boolean}
        cluster: {type: string}
        id: {type: string}
        name: {type: string}
        user: {type: string}
        gpus: {type: integer}
        submitted_at: {type: [string, "null"], format: date-time}
      required:
      - gpu_hours_allocated
      - gpu_hours_measured
      - gpu_hours_busy
      - simulated_gpus
      - cluster
      - id
      - name
      - user
      - gpus
      - submitted_at
    Plan:
      type: object
      properties:
        name: {type: string}
        title: {type: string}
        site: {type: string}
        cpus: {type: integer}
        memory_mib: {type: integer}
        gpus: {type: integer}
        gpu_model: {type: [string, "null"]}
        gpu_memory_mib: {type: [integer, "null"]}
        simulated_gpus: {type: boolean}
        free_nodes: {type: integer, description: Those that this project can get.}
        withheld: {type: [string, "null"], description: Why it cannot get the other idle machines.}
        unavailable: {type: [string, "null"], description: 'Why no node can be had just now, however many are free.'}
        hourly_price: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
        terms: {type: array, items: {type: integer}}
      required:
      - name
      - title
      - site
      - cpus
      - memory_mib
      - gpus
      - gpu_model
      - gpu_memory_mib
      - simulated_gpus
      - free_nodes
      - withheld
      - unavailable
      - hourly_price
      - terms
    Image:
      type: object
      properties:
        name: {type: string}
        family: {type: string}
        release: {type: string}
        slurm_version:
          type: string
          description: The newest release in `found_slurm`. While that is empty, the one that the version declares.
        found_slurm:
          type: object
          additionalProperties: {type: string}
          description: For each provider, the version that it last brought.
        past_support: {type: boolean, description: SchedMD no longer supports `slurm_version`.}
        unavailable: {type: [string, "null"], description: Why no cluster can take it just now.}
        latest: {type: boolean}
        os: {type: string, enum: [debian, ubuntu]}
        providers: {type: array, items: {type: string}}
        gpu: {type: boolean}
        untested: {type: boolean}
        opt_in: {type: boolean, description: Any other version makes a better default.}
        worked_on:
          type: array
          items: {type: string}
          description: The providers where it has worked. Such a version is the default before a newer one.
      required:
      - name
      - family
      - release
      - slurm_version
      - found_slurm
      - past_support
      - unavailable
      - latest
      - os
      - providers
      - gpu
      - untested
      - opt_in
      - worked_on
    CatalogSite:
      type: object
      properties:
        name: {type: string, description: A new entry needs it.}
        title: {type: string, maxLength: 100, description: A new entry needs it.}
        provider:
          type: string
          enum: [pool, local]
          description: A new entry needs it. A pool site has machines that you register. A local site makes nodes on the console's own host.
        package_mirror: {type: [string, "null"], description: 'Without one, each machine installs from its own sources.'}
        power_cycle_command:
          type: [string, "null"]
          maxLength: 2000
          description: A shell command that runs on the runner's host. It is stored sealed, and operators can read and export it.
        reimage_command:
          type: [string, "null"]
          maxLength: 2000
          description: Likewise. It also runs unasked on every machine that a cluster releases, head nodes too. A machine passes to another project only after it.
        projects_trust_each_other:
          type: boolean
          description: Machines then pass between projects without a reimaging, although a cluster's root can plant what no cleaning finds.
        attach_command:
          type: [string, "null"]
          maxLength: 2000
          description: Runs on the runner's host too. It attaches and detaches the addresses below. Without it, a login node has its machine's own.
        public_addresses:
          type: [array, "null"]
          items: {type: string}
          description: Addresses and ranges that only Drover hands out, like 192.0.2.16/28.
        vpc_ranges:
          type: [array, "null"]
          items: {type: string}
          description: The same for private addresses. Leave out routers and other hosts.
        trusted_ranges:
          type: [array, "null"]
          items: {type: string}
          description: Your own hosts, such as monitoring, that may reach any port of a cluster's machines but Slurm's and the login node's SSH. Leave out machines that tenants get.
        command_seconds: {type: [integer, "null"], minimum: 1, maximum: 86400, description: For each of the commands.}
        used_by: {type: array, items: {type: string}, readOnly: true}
    CatalogFamily:
      type: object
      properties:
        name: {type: string, description: A new entry needs it.}
        title: {type: string, maxLength: 100, description: A new entry needs it.}
        description: {type: string, maxLength: 500, description: A new entry needs it. The create form shows it.}
        used_by: {type: array, items: {type: string}, readOnly: true}
    PackageSource:
      type: object
      properties:
        name: {type: string, description: A new entry needs it.}
        url:
          type: [string, "null"]
          description: 'Of the repository, or of your mirror of it. Without a password: a cluster''s root can read it.'
        suite:
          type: [string, "null"]
          description: A code name like trixie, or / for a flat repository such as NVIDIA's.
        components:
          type: [array, "null"]
          items: {type: string}
          description: Like main. A flat repository has none.
        key:
          type: [string, "null"]
          description: The repository's OpenPGP public key, of up to 64 KiB. It is trusted for this source alone.
    CatalogImage:
      type: object
      properties:
        name:
          type: string
          description: A new entry needs it. Name it for its content, like v3-slurm24.11-debian13. It can become the default once it has worked.
        family: {type: string, description: A new entry needs it.}
        providers:
          type: array
          items: {type: string, enum: [pool, local]}
          description: A new entry needs it. Local nodes take only Debian images that are a plain list of packages.
        os: {type: string, enum: [debian, ubuntu], description: A new entry needs it.}
        release: {type: string, description: 'A new entry needs it. The code name: bookworm, trixie, noble.'}
        slurm_version:
          type: string
          description: A new entry needs it. What the packages should hold, like 24.11. What nodes report takes its place.
        packages:
          type: array
          items: {type: string}
          description: A new entry needs it. Up to 500 names, separated by spaces, commas or lines.
        gpu:
          type: boolean
          description: It lists the NVIDIA driver and libraries. apt then also uses contrib and non-free.
        alternatives:
          type: object
          additionalProperties: {type: array, items: {type: string}}
          description: 'What counts as a package being installed already, one package a line: nvidia-driver: nvidia-open* /usr/bin/nvidia-smi'
        sources:
          type: [array, "null"]
          items: {$ref: '#/components/schemas/PackageSource'}
          description: Up to 8 apt repositories besides the machines' own. One without a key keeps the version from being used.
        setup_script:
          type: [string, "null"]
          description: Runs as root after the packages are installed, and must be safe to repeat. Up to 64 KiB.
        containers:
          type: [array, "null"]
          items: {type: string}
          description: Up to 5 container images that a cluster caches on its volume once it is running, each as NAME=REFERENCE.
        example:
          type: [string, "null"]
          description: A batch script for the folder examples on that volume, where every member can read it. Up to 64 KiB.
        untested: {type: boolean, description: Nobody has run it yet. It is marked so wherever it shows.}
        opt_in:
          type: boolean
          description: Any other version makes a better default, and Update Image does not choose it unasked.
        notes: {type: [string, "null"], maxLength: 500}
        used_by: {type: array, items: {type: string}, readOnly: true}
        found:
          type: object
          properties:
            slurm:
              type: object
              additionalProperties: {type: string}
              description: For each provider, the version that it last brought.
            past_support: {type: boolean, description: SchedMD no longer supports its Slurm.}
            key_fingerprints:
              type: object
              additionalProperties: {type: array, items: {type: string}}
              description: For each package source.
          readOnly: true
    CatalogPlan:
      type: object
      properties:
        name: {type: string, description: A new entry needs it.}
        site: {type: string, description: A new entry needs it.}
        title: {type: string, maxLength: 100, description: A new entry needs it.}
        cpus: {type: integer, minimum: 1, maximum: 4096, description: A new entry needs it.}
        memory_mib: {type: integer, minimum: 256, maximum: 1073741824, description: A new entry needs it.}
        gpus: {type: [integer, "null"], minimum: 0, maximum: 64}
        gpu_model: {type: [string, "null"], description: As nvidia-smi names it.}
        gpu_type: {type: [string, "null"], description: 'As in --gres=gpu:h100:2.'}
        gpu_memory_mib: {type: [integer, "null"], minimum: 1, maximum: 1073741824, description: Of one GPU.}
        nccl_floor:
          type: [integer, "null"]
          minimum: 1
          maximum: 100000
          description: 'For active checks: the least bus bandwidth within one worker. Workers are also held against each other.'
        nccl_pair_floor:
          type: [integer, "null"]
          minimum: 1
          maximum: 100000
          description: The same across two workers.
        rdma_floor: {type: [integer, "null"], minimum: 1, maximum: 100000, description: Of one adapter.}
        hourly_price:
          type: [string, number, "null"]
          description: Of one node. Running On-Demand clusters follow a change at once.
        node_limit: {type: [integer, "null"], minimum: 0, maximum: 10000, description: Workers in all clusters.}
        simulated: {type: boolean, description: Local nodes have no other kind.}
        terms: {type: [array, "null"], items: {type: integer}, description: On-Demand is always offered.}
        used_by: {type: array, items: {type: string}, readOnly: true}
    ImageFile:
      type: object
      properties:
        name: {type: string}
        size: {type: integer}
        sha256: {type: string}
        added_at: {type: [string, "null"], format: date-time}
      required: [name, size, sha256, added_at]
    CatalogFileFamily:
      type: object
      properties:
        name: {type: string, description: A new entry needs it.}
        title: {type: string, maxLength: 100, description: A new entry needs it.}
        description: {type: string, maxLength: 500, description: A new entry needs it. The create form shows it.}
        used_by: {type: array, items: {type: string}, readOnly: true}
        versions: {type: array, items: {$ref: '#/components/schemas/CatalogImage'}}
    CatalogFile:
      type: object
      properties:
        sites: {type: array, items: {$ref: '#/components/schemas/CatalogSite'}}
        image_families: {type: array, items: {$ref: '#/components/schemas/CatalogFileFamily'}}
        plans: {type: array, items: {$ref: '#/components/schemas/CatalogPlan'}}
    CatalogChange:
      type: object
      properties:
        kind: {type: string}
        name: {type: string}
        added: {type: boolean}
        changed: {type: array, items: {type: string}}
      required: [kind, name, added, changed]
    CatalogImport:
      type: object
      properties:
        changes: {type: array, items: {$ref: '#/components/schemas/CatalogChange'}}
        unchanged: {type: integer}
      required: [changes, unchanged]
    CheckResult:
      type: object
      properties:
        id: {type: integer}
        node: {type: string}
        former_machine: {type: boolean, description: The worker has since been replaced or removed.}
        operation: {type: [integer, "null"]}
        occasion: {type: string, enum: [join, repair, schedule, demand]}
        level: {type: integer}
        test: {type: string, enum: [dcgm, nccl, nccl_pair, rdma]}
        verdict: {type: string, enum: [passed, warning, failed, not_run]}
        bandwidth: {type: [number, "null"]}
        floor: {type: [number, "null"], description: 'The plan''s, at that time.'}
        median: {type: [number, "null"], description: Of the cluster's workers.}
        unit: {type: [string, "null"], enum: [GB/s, Gb/s, null]}
        partners: {type: array, items: {type: string}}
        detail: {type: [string, "null"], description: Why it did not pass.}
        evidence: {type: [string, "null"], description: What the tool printed. Null unless you are an admin.}
        consequence: {type: [string, "null"], description: Whether a failure led to a drain.}
        simulated: {type: boolean}
        at: {type: [string, "null"], format: date-time}
      required:
      - id
      - node
      - former_machine
      - operation
      - occasion
      - level
      - test
      - verdict
      - bandwidth
      - floor
      - median
      - unit
      - partners
      - detail
      - evidence
      - consequence
      - simulated
      - at
    CheckSchedule:
      type: object
      properties:
        every_hours: {type: integer, minimum: 0, maximum: 720, description: "0 is never."}
        level: {type: integer, minimum: 1, maximum: 3}
    ClusterInBrief:
      type: object
      properties:
        name: {type: string}
        status:
          type: string
          enum: [Creating, Initializing Worker Nodes, Running, Failed, Terminating, Deleting, Terminated]
        plan: {type: string}
        private_cluster: {type: [string, "null"]}
        simulated_gpus: {type: boolean}
        image:
          type: string
          description: The last that every node had. It changes once an update has finished.
        workers:
          type: integer
          description: With any that are not in service yet, which `partly_applied` names.
        ssh:
          type: [object, "null"]
          properties:
            host: {type: string}
            port: {type: integer}
            user: {type: string}
            command: {type: string}
            host_key_fingerprint: {type: [string, "null"]}
          required: [host, port, user, command, host_key_fingerprint]
          description: Null unless the login node is up.
        created_by: {type: string}
        created_at: {type: [string, "null"], format: date-time}
        terminated_at: {type: [string, "null"], format: date-time}
      required:
      - name
      - status
      - plan
      - private_cluster
      - simulated_gpus
      - image
      - workers
      - ssh
      - created_by
      - created_at
      - terminated_at
    PartlyApplied:
      type: object
      properties:
        part:
          type: string
          enum:
          - image
          - size
          - slurm
          - root-keys
          - firewall
          - addresses
          - mounts
          - members
          - packages
          - lifecycle-script
          - peers
          - kit
          - registries
        state: {type: string, enum: [Partly applied, Partly updated]}
        wanted: {type: [string, "null"]}
        nodes:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              has: {type: [string, "null"], description: Such as its image. Null where that is not known.}
            required: [name, has]
          description: Those that differ.
        summary: {type: string}
        under_way: {type: boolean, description: An unfinished operation is to close the gap.}
        advice: {type: string, description: What to do otherwise.}
      required: [part, state, wanted, nodes, summary, under_way, advice]
    Mount:
      type: object
      properties:
        name: {type: string}
        mount_path: {type: string, maxLength: 200, description: Such as `/shared`.}
      required: [name, mount_path]
    Cluster:
      type: object
      properties:
        name: {type: string}
        status:
          type: string
          enum: [Creating, Initializing Worker Nodes, Running, Failed, Terminating, Deleting, Terminated]
        plan: {type: string}
        private_cluster: {type: [string, "null"]}
        simulated_gpus: {type: boolean}
        image:
          type: string
          description: The last that every node had. It changes once an update has finished.
        workers:
          type: integer
          description: With any that are not in service yet, which `partly_applied` names.
        ssh:
          type: [object, "null"]
          properties:
            host: {type: string}
            port: {type: integer}
            user: {type: string}
            command: {type: string}
            host_key_fingerprint: {type: [string, "null"]}
          required: [host, port, user, command, host_key_fingerprint]
          description: Null unless the login node is up.
        created_by: {type: string}
        created_at: {type: [string, "null"], format: date-time}
        terminated_at: {type: [string, "null"], format: date-time}
        partly_applied:
          type: array
          items: {$ref: '#/components/schemas/PartlyApplied'}
          description: Where the nodes of a running cluster do not have what is wanted. Empty when they agree.
        ssh_keys:
          type: array
          items: {type: string}
          description: Those that the login node last confirmed. In the answer to a change, those that it is to have.
        volumes: {type: array, items: {$ref: '#/components/schemas/Mount'}}
        security_groups: {type: array, items: {type: string}}
        billing:
          type: object
          properties:
            plan_type: {type: string, enum: [on-demand, committed, private-cluster]}
            term: {type: [string, "null"]}
            private_cluster: {type: [string, "null"]}
            currency: {type: string}
            node_hourly: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
            hourly: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
            prepaid: {type: string, pattern: '^-?[0-9]+\.[0-9]{2,4}$'}
            ends_at: {type: [string, "null"], format: date-time}
          required: [plan_type, term, private_cluster, currency, node_hourly, hourly, prepaid, ends_at]
          description: How it is billed now, or was when it ended.
        packages:
          type: array
          items: {type: string}
          description: The further ones. `partly_applied` names the nodes that lack some.
        example: {type: [string, "null"], description: The path of the image's example on a volume.}
        has_lifecycle_script: {type: boolean}
        auto_repair: {type: string, enum: ["on", ask, "off"]}
        confines_jobs:
          type: [boolean, "null"]
          description: Whether cgroups hold jobs to their CPUs, memory and GPUs. Null until it has its machines.
        mpi:
          type: [string, "null"]
          enum: [srun, mpirun, on-request, none, null]
          description: What starts MPI ranks. With `on-request` and `none` no MPI is installed, and `srun --mpi=pmix` works only with the first. Null until the nodes have been asked.
        versions:
          type: object
          properties:
            slurm: {type: [string, "null"], description: The controller's.}
            slurm_past_support: {type: boolean, description: SchedMD no longer supports that release.}
            other_slurm:
              type: object
              additionalProperties: {type: string}
              description: By node, where it reported another release.
            driver: {type: [string, "null"]}
            cuda: {type: [string, "null"]}
            nccl: {type: [string, "null"]}
          required: [slurm, slurm_past_support, other_slurm, driver, cuda, nccl]
          description: What was found on the nodes; null where nothing was.
        actions: {type: array, items: {type: string}, description: What the caller may do to it now.}
      required:
      - name
      - status
      - plan
      - private_cluster
      - simulated_gpus
      - image
      - workers
      - ssh
      - created_by
      - created_at
      - terminated_at
      - partly_applied
      - ssh_keys
      - volumes
      - security_groups
      - billing
      - packages
      - example
      - has_lifecycle_script
      - auto_repair
      - confines_jobs
      - mpi
      - versions
      - actions
    SlurmTexts:
      type: object
      description: A script starts with a shebang, and has at most 64 KiB.
      properties:
        extra_conf: {type: string, description: 'Lines of slurm.conf, at most 32 KiB.'}
        worker_prolog: {type: string}
        worker_epilog: {type: string}
        controller_prolog: {type: string}
        controller_epilog: {type: string}
    ClusterRequest:
      type: object
      properties:
        name: {type: string, maxLength: 50, pattern: '^[a-z]([a-z0-9-]*[a-z0-9])?$'}
        image: {type: string, description: 'A version''s name. Without it, the first that suits the plan.'}
        packages:
          type: [array, string]
          items: {type: string}
          description: Up to 100 Debian packages for every node, beyond the image's. Commas, spaces and line ends all separate names.
        plan: {type: string, description: Required unless `private_cluster` is given.}
        private_cluster: {type: string, description: Takes the workers from this reserved capacity.}
        term:
          type: [string, number]
          default: on-demand
          description: Or a term that the plan offers, by name or in months, such as `3-month` or `12`.
        workers: {type: integer, minimum: 1, maximum: 256}
        ssh_keys: {type: array, items: {type: string}, minItems: 1, maxItems: 50}
        volumes: {type: array, items: {$ref: '#/components/schemas/Mount'}, minItems: 1, maxItems: 16}
        security_groups:
          type: array
          items: {type: string}
          minItems: 1
          maxItems: 16
          description: One of them must let TCP 22 in.
        lifecycle_script:
          type: string
          description: Runs once as root on every node. Line 1 is a shebang. At most 64 KiB.
        slurm: {$ref: '#/components/schemas/SlurmTexts'}
        auto_repair: {type: string, default: "on", enum: ["on", ask, "off"]}
      required: [name, workers, ssh_keys, volumes, security_groups]
    LifecycleScript:
      type: object
      properties:
        lifecycle_script: {type: [string, "null"], description: As the nodes get it; null where there is none.}
        skip_lifecycle_script: {type: boolean}
      required: [lifecycle_script, skip_lifecycle_script]
    Snapshot:
      type: object
      properties:
        taken_at: {type: [string, "null"], format: date-time}
        age_seconds: {type: [integer, "null"]}
        answering: {type: [boolean, "null"], description: 'If false, the data is the last that was good.'}
        fault: {type: [string, "null"]}
        awaited: {type: boolean, description: 'A newer one is on its way: ask again shortly.'}
      required: [taken_at, age_seconds, answering, fault, awaited]
    Overview:
      type: object
      properties:
        gpus:
          type: [object, "null"]
          properties:
            total: {type: integer}
            mig_slices: {type: integer, description: 'How many of the total are MIG slices, which count as one each.'}
            allocated: {type: integer}
            busy: {type: [integer, "null"]}
            unavailable: {type: integer}
            simulated: {type: boolean}
          required: [total, mig_slices, allocated, busy, unavailable, simulated]
        jobs:
          type: [object, "null"]
          properties: {running: {type: integer}, pending: {type: integer}}
          required: [running, pending]
        faults:
          type: object
          properties:
            incidents: {type: integer}
            open: {type: integer}
            lost_gpu_hours: {type: number}
            gpu_hours: {type: number, description: What the cluster had to give.}
            lost_percent: {type: [number, "null"]}
          required: [incidents, open, lost_gpu_hours, gpu_hours, lost_percent]
          description: Of the last 30 days.
        health:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              verdict: {type: string, enum: [ok, warning, fault, unknown]}
              detail: {type: [string, "null"]}
            required: [name, verdict, detail]
        partitions:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              default: {type: boolean}
              managed: {type: boolean}
              disabled: {type: boolean, description: Stored but switched off.}
              live: {type: boolean}
              state: {type: [string, "null"]}
              nodes: {type: [string, "null"]}
              node_count: {type: integer}
              gpus: {type: integer}
              max_minutes: {type: [integer, "null"]}
              default_minutes: {type: [integer, "null"]}
              by_hand: {type: boolean, description: Root made it.}
              changed_by_hand:
                type: array
                items: {type: string}
                description: The keys in which one of Drover's differs from what is saved. Empty while an operation runs.
              settings:
                type: object
                additionalProperties: {type: string}
                description: Its other settings that are not at Slurm's default.
            required:
            - name
            - default
            - managed
            - disabled
            - live
            - state
            - nodes
            - node_count
            - gpus
            - max_minutes
            - default_minutes
            - by_hand
            - changed_by_hand
            - settings
        hand_made:
          type: array
          items:
            type: object
            properties:
              kind: {type: string, enum: [reservation, qos, account, user, feature]}
              name: {type: string}
              settings:
                type: object
                additionalProperties: {type: string}
                description: Under Slurm's names, such as GrpJobs or Nodes.
              starts_at:
                type: [string, "null"]
                format: date-time
                description: This and the next two are a reservation's.
              ends_at: {type: [string, "null"], format: date-time}
              active: {type: boolean}
            required: [kind, name, settings]
          description: What else root has set with scontrol or sacctmgr.
        snapshot: {$ref: '#/components/schemas/Snapshot'}
      required: [gpus, jobs, faults, health, partitions, hand_made, snapshot]
    ContainerRuntimes:
      type: object
      properties:
        known: {type: boolean, description: False until a node has reported.}
        crun: {type: [string, "null"], description: Its version.}
        enroot: {type: [string, "null"], description: Its version.}
        pyxis: {type: boolean, description: Pyxis serves `srun --container-image`.}
        container_image:
          type: boolean
          description: '`srun --container-image` works, through Pyxis or Drover''s own plugin.'
        nvidia_toolkit: {type: [boolean, "null"], description: Null without real GPUs.}
        warnings: {type: array, items: {type: string}}
        cache_obstacle: {type: [string, "null"], description: Why no image can be cached just now.}
      required: [known, crun, enroot, pyxis, container_image, nvidia_toolkit, warnings, cache_obstacle]
    ContainerImage:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        source: {type: string}
        digest:
          type: string
          description: Of the manifest in OCI's format, which may differ from a registry's.
        size_bytes: {type: integer}
        cached_at: {type: [string, "null"], format: date-time}
        volume: {type: string}
        path: {type: string, description: For `srun --container`.}
        command: {type: string}
      required: [id, name, source, digest, size_bytes, cached_at, volume, path, command]
    Registry:
      type: object
      properties:
        id: {type: integer}
        address: {type: string}
        has_credentials: {type: boolean}
        username: {type: [string, "null"], description: Only for admins.}
        ca_certificate: {type: [string, "null"]}
        plain_http: {type: boolean}
        changed_at: {type: [string, "null"], format: date-time}
      required: [id, address, has_credentials, username, ca_certificate, plain_http, changed_at]
    JobInBrief:
      type: object
      properties:
        id: {type: string}
        tasks: {type: integer}
        name: {type: string}
        user: {type: string}
        account: {type: [string, "null"]}
        partition: {type: string}
        qos: {type: [string, "null"]}
        state: {type: string}
        gpus: {type: integer}
        cpus: {type: integer}
        memory_mib: {type: [integer, "null"]}
        node_count: {type: integer}
        nodes: {type: array, items: {type: string}}
        time_limit_minutes: {type: [integer, "null"], description: "-1 is no limit."}
        submitted_at: {type: [string, "null"], format: date-time}
        started_at: {type: [string, "null"], format: date-time}
        ended_at: {type: [string, "null"], format: date-time}
        run_seconds: {type: [integer, "null"], description: Without time spent suspended.}
        expected_start:
          type: [string, "null"]
          format: date-time
          description: Slurm's estimate, where it has a real one.
        reason: {type: [string, "null"]}
        explanation: {type: [string, "null"]}
        waiting_helps: {type: [boolean, "null"]}
        exit_code: {type: [integer, "null"]}
        exit_signal: {type: [integer, "null"]}
        exit_reason: {type: [string, "null"]}
        gpus_idle: {type: boolean}
        silent_nodes:
          type: array
          items: {type: string}
          description: Nodes that it holds and that do not answer.
        folded:
          type: object
          additionalProperties: {type: integer}
          description: The tasks that this item stands for, by state. Empty unless it is a folded array.
      required:
      - id
      - tasks
      - name
      - user
      - account
      - partition
      - qos
      - state
      - gpus
      - cpus
      - memory_mib
      - node_count
      - nodes
      - time_limit_minutes
      - submitted_at
      - started_at
      - ended_at
      - run_seconds
      - expected_start
      - reason
      - explanation
      - waiting_helps
      - exit_code
      - exit_signal
      - exit_reason
      - gpus_idle
      - silent_nodes
      - folded
    MigSlice:
      type: object
      properties:
        node: {type: string}
        gpu: {type: integer, description: The `index` of the GPU that it is part of.}
        profile: {type: string, description: 'Its type in Slurm, such as `1g.10gb`.'}
        gpu_instance: {type: integer}
        compute_instance: {type: integer}
        uuid: {type: [string, "null"]}
        slurm_index: {type: [integer, "null"], description: Null where Slurm has not been given this slice.}
        engine_activity: {type: [integer, "null"], description: In percent. Null without dcgm-exporter.}
        memory_used_mib: {type: [integer, "null"]}
        memory_total_mib: {type: [integer, "null"]}
      required:
      - node
      - gpu
      - profile
      - gpu_instance
      - compute_instance
      - uuid
      - slurm_index
      - engine_activity
      - memory_used_mib
      - memory_total_mib
    HitJob:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        user: {type: string}
        gpus: {type: integer, description: On all its nodes.}
        fate:
          type: string
          enum: [running, requeued, restarted, held, ended]
          description: '`requeued` has not started again yet. `held` waits for a person to release it. `ended` was not requeued.'
        note: {type: [string, "null"], description: 'Why it was not requeued, or is held.'}
        run:
          type: [string, "null"]
          format: date-time
          description: As the `run` of a call about a job, it means this job even if its id was given out again.
        started_at: {type: [string, "null"], format: date-time}
        stopped_at: {type: [string, "null"], format: date-time}
        restarted_at: {type: [string, "null"], format: date-time}
      required: [id, name, user, gpus, fate, note, run, started_at, stopped_at, restarted_at]
    IncidentInBrief:
      type: object
      properties:
        id: {type: integer}
        node: {type: string}
        kind: {type: string, enum: [gpu, hardware, check, silence, boot]}
        cause: {type: string}
        state: {type: string, enum: [repairing, asking, halted, attention, watching, resolved]}
        outcome: {type: [string, "null"], enum: [rebooted, replaced, recovered, removed, null]}
        note: {type: [string, "null"], description: 'What it waits for, or why Drover gave up.'}
        jobs: {type: array, items: {$ref: '#/components/schemas/HitJob'}, description: Those that it hit.}
        lost_gpu_hours: {type: number, description: So far. Work since a job's last checkpoint is left out.}
        simulated_gpus: {type: boolean}
        began_at: {type: [string, "null"], format: date-time, description: 'The fault, as nearly as is known.'}
        opened_at: {type: [string, "null"], format: date-time}
        drained_at: {type: [string, "null"], format: date-time}
        approved_at: {type: [string, "null"], format: date-time}
        resolved_at: {type: [string, "null"], format: date-time}
      required:
      - id
      - node
      - kind
      - cause
      - state
      - outcome
      - note
      - jobs
      - lost_gpu_hours
      - simulated_gpus
      - began_at
      - opened_at
      - drained_at
      - approved_at
      - resolved_at
    Job:
      type: object
      properties:
        id: {type: string}
        tasks: {type: integer}
        name: {type: string}
        user: {type: string}
        account: {type: [string, "null"]}
        partition: {type: string}
        qos: {type: [string, "null"]}
        state: {type: string}
        gpus: {type: integer}
        cpus: {type: integer}
        memory_mib: {type: [integer, "null"]}
        node_count: {type: integer}
        nodes: {type: array, items: {type: string}}
        time_limit_minutes: {type: [integer, "null"], description: "-1 is no limit."}
        submitted_at: {type: [string, "null"], format: date-time}
        started_at: {type: [string, "null"], format: date-time}
        ended_at: {type: [string, "null"], format: date-time}
        run_seconds: {type: [integer, "null"], description: Without time spent suspended.}
        expected_start:
          type: [string, "null"]
          format: date-time
          description: Slurm's estimate, where it has a real one.
        reason: {type: [string, "null"]}
        explanation: {type: [string, "null"]}
        waiting_helps: {type: [boolean, "null"]}
        exit_code: {type: [integer, "null"]}
        exit_signal: {type: [integer, "null"]}
        exit_reason: {type: [string, "null"]}
        gpus_idle: {type: boolean}
        silent_nodes:
          type: array
          items: {type: string}
          description: Nodes that it holds and that do not answer.
        folded:
          type: object
          additionalProperties: {type: integer}
          description: The tasks that this item stands for, by state. Empty unless it is a folded array.
        comment: {type: [string, "null"]}
        work_dir: {type: [string, "null"]}
        command: {type: [string, "null"]}
        dependency: {type: [string, "null"]}
        gpu_use:
          type: [object, "null"]
          properties:
            utilisation: {type: [number, "null"]}
            mean_utilisation: {type: number}
            peak_memory_mib: {type: [integer, "null"]}
            idle_since: {type: [string, "null"], format: date-time}
          required: [utilisation, mean_utilisation, peak_memory_mib, idle_since]
        slices:
          type: array
          items: {$ref: '#/components/schemas/MigSlice'}
          description: The MIG slices that it holds now.
        incidents:
          type: array
          items: {$ref: '#/components/schemas/IncidentInBrief'}
          description: Those that hit any of its runs, newest first. Their `jobs` list this job alone.
        earlier_runs: {type: array, items: {$ref: '#/components/schemas/JobInBrief'}}
        snapshot: {$ref: '#/components/schemas/Snapshot'}
        simulated: {type: boolean}
      required:
      - id
      - tasks
      - name
      - user
      - account
      - partition
      - qos
      - state
      - gpus
      - cpus
      - memory_mib
      - node_count
      - nodes
      - time_limit_minutes
      - submitted_at
      - started_at
      - ended_at
      - run_seconds
      - expected_start
      - reason
      - explanation
      - waiting_helps
      - exit_code
      - exit_signal
      - exit_reason
      - gpus_idle
      - silent_nodes
      - folded
      - comment
      - work_dir
      - command
      - dependency
      - gpu_use
      - slices
      - incidents
      - earlier_runs
      - snapshot
      - simulated
    Machine:
      type: object
      properties:
        name: {type: string}
        state: {type: string, enum: [free, in_use, maintenance, held, unaccepted, unchecked, failing]}
        address: {type: string}
        port: {type: integer}
        user: {type: string}
        jump_host: {type: [string, "null"]}
        site: {type: string}
        plan: {type: string}
        switch: {type: [string, "null"]}
        node_address: {type: [string, "null"], description: As given or else as discovered.}
        allow_console_host: {type: boolean}
        fingerprint: {type: [string, "null"], description: Of the accepted host key.}
        jump_fingerprint: {type: [string, "null"]}
        offered_key:
          type: [object, "null"]
          properties:
            fingerprint: {type: string}
            of: {type: string, enum: [machine, jump_host]}
            changed: {type: boolean}
          required: [fingerprint, of, changed]
        project: {type: [string, "null"]}
        cluster: {type: [string, "null"]}
        node: {type: [string, "null"]}
        maintenance_reason: {type: [string, "null"]}
        held_reason: {type: [string, "null"]}
        used_by:
          type: array
          items: {type: string}
          description: The projects that have been root on it since its last reimaging.
        kept:
          type: boolean
          description: Only the project in `used_by` can get it. With several there, or an unknown one, none can.
        checking: {type: boolean}
        checked_at: {type: [string, "null"], format: date-time}
        findings:
          type: array
          items:
            type: object
            properties:
              check: {type: string}
              severity: {type: string, enum: [error, warning]}
              fault: {type: string}
              fix: {type: string}
            required: [check, severity, fault, fix]
        hardware:
          type: [object, "null"]
          properties:
            hostname: {type: [string, "null"]}
            os: {type: [string, "null"]}
            release: {type: [string, "null"]}
            cpus: {type: [integer, "null"]}
            memory_mib: {type: [integer, "null"]}
            gpus: {type: [integer, "null"], description: Null where they could not be counted.}
            gpu_model: {type: [string, "null"]}
            gpu_memory_mib: {type: [integer, "null"]}
            gpu_driver: {type: [string, "null"]}
            rdma_devices: {type: array, items: {type: string}}
            gpu_direct:
              type: [string, "null"]
              description: 'How RDMA devices reach the GPUs'' memory: DMA-BUF, nvidia-peermem or none. Null without such devices, or before a driver is loaded.'
            confines_jobs: {type: boolean}
          required:
          - hostname
          - os
          - release
          - cpus
          - memory_mib
          - gpus
          - gpu_model
          - gpu_memory_mib
          - gpu_driver
          - rdma_devices
          - gpu_direct
          - confines_jobs
      required:
      - name
      - state
      - address
      - port
      - user
      - jump_host
      - site
      - plan
      - switch
      - node_address
      - allow_console_host
      - fingerprint
      - jump_fingerprint
      - offered_key
      - project
      - cluster
      - node
      - maintenance_reason
      - held_reason
      - used_by
      - kept
      - checking
      - checked_at
      - findings
      - hardware
    MachineRequest:
      type: object
      description: Registering needs `address` and `plan`.
      properties:
        address: {type: [string, "null"], description: '[user@]host[:port]; at registration also a hostlist.'}
        name: {type: [string, "null"], description: 'The address, where it is missing.'}
        port: {type: [string, number, "null"], default: "22"}
        user: {type: [string, "null"], default: root}
        jump_host: {type: [string, "null"], description: '[user@]host[:port]'}
        site: {type: [string, "null"], description: 'The plan''s, where it is missing.'}
        plan: {type: [string, "null"], description: 'A plan''s name, or `service`.'}
        switch: {type: [string, "null"]}
        node_address: {type: [string, "null"], description: The IP address that other nodes use.}
        fingerprint: {type: [string, "null"], description: A host key with this fingerprint is accepted unasked.}
        jump_fingerprint: {type: [string, "null"]}
        allow_console_host:
          type: boolean
          description: Accepts that a cluster's root on the console's own host can reach every other cluster.
    Step:
      type: object
      properties:
        name: {type: string}
        note: {type: [string, "null"], description: What it waits for or what it chose.}
        title: {type: string}
        state: {type: string, enum: [pending, running, waiting, succeeded, failed, cancelled, skipped]}
        nodes_total: {type: integer}
        nodes_done: {type: integer}
        started_at: {type: [string, "null"], format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
        outputs:
          type: array
          items:
            type: object
            properties:
              node: {type: [string, "null"], description: Null for what the console itself did.}
              exit_code: {type: [integer, "null"], description: 'Null while the script runs, and where it was stopped.'}
              output:
                type: [string, "null"]
                description: Its last 32 KiB; 8 KiB while it runs. Null unless the caller is an admin.
            required: [node, exit_code, output]
      required: [name, note, title, state, nodes_total, nodes_done, started_at, finished_at, outputs]
    Operation:
      type: object
      properties:
        id: {type: integer}
        kind: {type: string}
        title: {type: string}
        cluster: {type: [string, "null"]}
        state: {type: string, enum: [queued, running, waiting, succeeded, failed, cancelled]}
        error:
          type: [string, "null"]
          description: The node, the step and the cause. It quotes output only to admins.
        advice: {type: [string, "null"], description: What to do about the error.}
        requested_by: {type: [string, "null"]}
        created_at: {type: [string, "null"], format: date-time}
        started_at: {type: [string, "null"], format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
        steps:
          type: array
          items: {$ref: '#/components/schemas/Step'}
          description: Empty until a runner has taken the operation.
      required:
      - id
      - kind
      - title
      - cluster
      - state
      - error
      - advice
      - requested_by
      - created_at
      - started_at
      - finished_at
      - steps
    Erasure:
      type: object
      properties:
        erases:
          type: object
          properties:
            volumes: {type: array, items: {type: string}}
            exports:
              type: array
              items: {type: string}
              description: Exported folders and running file servers.
          required: [volumes, exports]
      required: [erases]
    Member:
      type: object
      properties:
        login: {type: string}
        uid: {type: integer}
        home: {type: string}
        sudo: {type: boolean}
        public_keys: {type: array, items: {type: string}}
        user: {type: [string, "null"]}
        user_keys: {type: array, items: {type: string}, description: The linked console user's.}
        mail: {type: [string, "null"]}
        mail_error: {type: [string, "null"], description: Why the last attempt to send there failed.}
        groups: {type: array, items: {type: string}}
        access: {type: string, enum: [active, disabled, removing], description: What is wanted.}
        state: {type: string, enum: [applying, ready, disabled, removing, failed]}
        error: {type: [string, "null"]}
        ssh_command: {type: [string, "null"]}
        ssh_config:
          type: [string, "null"]
          description: Lines for `~/.ssh/config`. They name the login node CLUSTER, and each worker CLUSTER-worker-N.
        workers_host_key_fingerprint: {type: [string, "null"], description: Of the key that every worker shows to those lines.}
        created_at: {type: [string, "null"], format: date-time}
      required:
      - login
      - uid
      - home
      - sudo
      - public_keys
      - user
      - user_keys
      - mail
      - mail_error
      - groups
      - access
      - state
      - error
      - ssh_command
      - ssh_config
      - workers_host_key_fingerprint
      - created_at
    MemberRequest:
      type: object
      properties:
        login: {type: string, maxLength: 32}
        public_keys: {type: array, items: {type: string}, maxItems: 20}
        sudo: {type: boolean}
        user: {type: [string, "null"], description: The console user to link; null ends the link.}
        mail:
          type: [string, "null"]
          maxLength: 254
          description: Where the mail of `--mail-type` goes; null for nowhere.
        groups: {type: array, items: {type: string}, description: The first is the default Slurm account.}
        uid: {type: [string, number], description: The owner of an existing home.}
        home: {type: string, maxLength: 255, description: Inside a read-write volume.}
        inherit_files:
          type: boolean
          default: false
          description: 'Where a removed member had this login: take their uid and files. Otherwise uid and home are new.'
      required: [login]
    MemberImport:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Member'}}
        ignored_columns: {type: array, items: {type: string}}
      required: [items, ignored_columns]
    MemberChange:
      type: object
      description: What is left out stays as it is. A member needs a key or a console user.
      properties:
        public_keys: {type: array, items: {type: string}, maxItems: 20}
        sudo: {type: boolean}
        user: {type: [string, "null"], description: The console user to link; null ends the link.}
        mail:
          type: [string, "null"]
          maxLength: 254
          description: Where the mail of `--mail-type` goes; null for nowhere.
        groups: {type: array, items: {type: string}, description: The first is the default Slurm account.}
    MemberGroup:
      type: object
      description: The four values are those that Slurm has, or is about to get.
      properties:
        name: {type: string}
        gid: {type: integer}
        fair_share: {type: [integer, "null"], description: Null where root has set it to `parent`}
        gpu_cap: {type: [integer, "null"]}
        job_cap: {type: [integer, "null"]}
        time_limit: {type: [integer, "null"], description: Minutes.}
        set_by_hand:
          type: array
          items: {type: string, enum: [fair_share, gpu_cap, job_cap, time_limit]}
          description: Those that root has set with sacctmgr.
        partitions: {type: array, items: {type: string}, description: Those whose `groups` name it.}
        members: {type: array, items: {type: string}}
        state: {type: string, enum: [applying, ready, failed]}
        error: {type: [string, "null"]}
      required:
      - name
      - gid
      - fair_share
      - gpu_cap
      - job_cap
      - time_limit
      - set_by_hand
      - partitions
      - members
      - state
      - error
    MemberGroupRequest:
      type: object
      properties:
        name: {type: string, maxLength: 32}
        fair_share: {type: [string, number, "null"], description: 'From 1 to 1,000,000.'}
        gpu_cap: {type: [string, number, "null"], description: 'From 0 to 1,000,000.'}
        job_cap: {type: [string, number, "null"], description: 'From 0 to 1,000,000.'}
        time_limit: {type: [string, number, "null"], description: 'Minutes, or Slurm''s notation.'}
        inherit_files:
          type: boolean
          default: false
          description: 'Where a deleted group had this name: take its gid and files. Otherwise gid and folders are new.'
      required: [name]
    MemberGroupLimits:
      type: object
      description: What is left out stays as it is, and null takes a limit away.
      properties:
        fair_share: {type: [string, number, "null"], description: 'From 1 to 1,000,000.'}
        gpu_cap: {type: [string, number, "null"], description: 'From 0 to 1,000,000.'}
        job_cap: {type: [string, number, "null"], description: 'From 0 to 1,000,000.'}
        time_limit: {type: [string, number, "null"], description: 'Minutes, or Slurm''s notation.'}
    JobFile:
      type: object
      properties:
        path: {type: string}
        holds: {type: string, enum: [output, errors, both]}
        size: {type: [integer, "null"]}
        modified_at: {type: [string, "null"], format: date-time}
        text: {type: [string, "null"], description: 'Its end as a terminal shows it, without colours.'}
        notes:
          type: array
          items: {type: string}
          description: Why it may not be just what this run wrote.
      required: [path, holds, size, modified_at, text, notes]
    Task:
      type: object
      properties:
        id: {type: integer}
        state: {type: string, enum: [queued, running, succeeded, failed]}
        node: {type: string}
        output: {type: [string, "null"]}
        file: {$ref: '#/components/schemas/JobFile', description: Where it reads a job's output.}
        error: {type: [string, "null"]}
        created_at: {type: [string, "null"], format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
      required: [id, state, node, output, error, created_at, finished_at]
    Address:
      type: object
      properties:
        id: {type: integer}
        address: {type: string}
        kind: {type: string, enum: [public, vpc]}
        reserved: {type: boolean}
        site: {type: string}
        state: {type: string, enum: [idle, attaching, attached, detaching]}
        cluster: {type: [string, "null"]}
        answers: {type: boolean, description: It answered when it was last attached.}
        fault: {type: [string, "null"], description: Why the last attempt to attach or detach it failed.}
        created_at: {type: [string, "null"], format: date-time}
      required: [id, address, kind, reserved, site, state, cluster, answers, fault, created_at]
    AddressPool:
      type: object
      properties:
        site: {type: string}
        public_addresses: {type: array, items: {type: string}}
        vpc_ranges: {type: array, items: {type: string}}
      required: [site, public_addresses, vpc_ranges]
    ClusterNetwork:
      type: object
      properties:
        addresses: {type: array, items: {$ref: '#/components/schemas/Address'}}
        ssh:
          type: array
          items:
            type: object
            properties:
              label: {type: string}
              host: {type: string}
              port: {type: integer}
              command: {type: string}
            required: [label, host, port, command]
          description: Each address that answers, the cluster's `ssh.host` first.
        security_groups: {type: array, items: {type: string}}
        rules: {type: string, enum: [unopened, applying, applied, failed]}
      required: [addresses, ssh, security_groups, rules]
    SecurityRule:
      type: object
      properties:
        id: {type: integer}
        protocol: {type: string, enum: [tcp, udp, icmp, any]}
        first_port: {type: integer}
        last_port: {type: integer}
        source: {type: string, description: Such as `192.0.2.0/24`.}
      required: [id, protocol, first_port, last_port, source]
    SecurityGroupUse:
      type: object
      properties:
        name: {type: string}
        rules: {type: string, enum: [unopened, applying, applied, failed]}
        operation: {type: [integer, "null"]}
      required: [name, rules, operation]
    SecurityGroup:
      type: object
      properties:
        name: {type: string}
        description: {type: string}
        allows_ssh: {type: boolean}
        rules: {type: array, items: {$ref: '#/components/schemas/SecurityRule'}}
        clusters: {type: array, items: {$ref: '#/components/schemas/SecurityGroupUse'}}
      required: [name, description, allows_ssh, rules, clusters]
    SecurityGroupRequest:
      type: object
      properties:
        name: {type: string, maxLength: 50}
        description: {type: string, maxLength: 200, description: Up to 200 characters. You add its rules next.}
      required: [name]
    SecurityRuleRequest:
      type: object
      properties:
        protocol: {type: string, enum: [tcp, udp, icmp, any]}
        ports: {type: [string, number], description: 'For tcp and udp. Such as `22`, `8000-8100` or `all`.'}
        source: {type: string, maxLength: 100, description: 'Such as `192.0.2.7` or `2001:db8::/32`.'}
      required: [protocol, source]
    NodeFault:
      type: object
      properties:
        check: {type: string, description: 'Such as `ecc`, `pcie-replays`, `port`, `mount`, `disk`, `clock`.'}
        what: {type: string}
        evidence: {type: [string, "null"]}
        bus: {type: [string, "null"], description: Where it is one GPU's.}
        hardware: {type: boolean, description: Only such a fault is repaired.}
        since: {type: [string, "null"], format: date-time}
      required: [check, what, evidence, bus, hardware, since]
    GpuMetrics:
      type: object
      description: Null is no data. For a whole node, the mean utilisation, the highest temperature, and sums.
      properties:
        utilisation: {type: [integer, "null"]}
        memory_used_mib: {type: [integer, "null"]}
        memory_total_mib: {type: [integer, "null"]}
        temperature: {type: [integer, "null"]}
        power_watts: {type: [integer, "null"]}
      required: [utilisation, memory_used_mib, memory_total_mib, temperature, power_watts]
    Node:
      type: object
      properties:
        name: {type: string}
        state: {type: string, description: 'Such as `Idle`, `Allocated`, `Mixed`, `DOWN`, `UNKNOWN`.'}
        flags:
          type: array
          items: {type: string}
          description: Such as `DRAIN`, `NOT_RESPONDING`, `RESERVED`.
        reservations: {type: array, items: {type: string}, description: Those that hold it now.}
        reason: {type: [string, "null"]}
        health:
          type: string
          enum: [Healthy, XID Error, Missing GPU, GPU Error, Node Fault, Rebooting, Unavailable, No data]
        problem: {type: [string, "null"]}
        incident:
          type: [object, "null"]
          properties:
            id: {type: integer}
            state: {type: string, enum: [repairing, asking, halted, attention, watching, resolved]}
            cause: {type: string}
          required: [id, state, cause]
          description: The one that is open.
        faults:
          type: array
          items: {$ref: '#/components/schemas/NodeFault'}
          description: What the worker's own checks have found, beyond the faults of its `devices`.
        own_checks:
          type: [object, "null"]
          properties:
            ran_at:
              type: [string, "null"]
              format: date-time
              description: Null until they have finished once since the boot.
            drain: {type: boolean, description: False once the worker has heard that repairs are off.}
            before_jobs: {type: boolean, description: False while its slurm.conf is older than the checks.}
            failed: {type: array, items: {type: string}, description: The checks that could not run.}
          required: [ran_at, drain, before_jobs, failed]
          description: Null where the worker has not reported any.
        gpus: {type: integer}
        gpus_allocated: {type: [integer, "null"], description: A MIG slice counts as one.}
        mig_slices: {type: [integer, "null"], description: How many Slurm schedules there.}
        simulated_gpus: {type: boolean}
        gpu_source: {type: [string, "null"], enum: [dcgm-exporter, nvidia-smi, null]}
        gpu_metrics: {$ref: '#/components/schemas/GpuMetrics'}
        cpu_percent: {type: [integer, "null"]}
        memory_used_mib: {type: [integer, "null"]}
        memory_total_mib: {type: [integer, "null"]}
        disk_used_mib: {type: [integer, "null"]}
        disk_total_mib: {type: [integer, "null"]}
        clock_offset_ms: {type: [integer, "null"]}
        booted_at: {type: [string, "null"], format: date-time}
        read_at: {type: [string, "null"], format: date-time}
      required:
      - name
      - state
      - flags
      - reservations
      - reason
      - health
      - problem
      - incident
      - faults
      - own_checks
      - gpus
      - gpus_allocated
      - mig_slices
      - simulated_gpus
      - gpu_source
      - gpu_metrics
      - cpu_percent
      - memory_used_mib
      - memory_total_mib
      - disk_used_mib
      - disk_total_mib
      - clock_offset_ms
      - booted_at
      - read_at
    HeadNode:
      type: object
      properties:
        name: {type: string, description: '`controller` for a machine that is both.'}
        address: {type: [string, "null"], description: Where the other nodes reach it.}
        health: {type: string, enum: [Healthy, Rebooting, Unavailable, No data]}
        problem: {type: [string, "null"]}
        cpu_percent: {type: [integer, "null"]}
        memory_used_mib: {type: [integer, "null"]}
        memory_total_mib: {type: [integer, "null"]}
        disk_used_mib: {type: [integer, "null"]}
        disk_total_mib: {type: [integer, "null"]}
        booted_at: {type: [string, "null"], format: date-time}
        read_at: {type: [string, "null"], format: date-time}
        state_copy:
          type: [object, "null"]
          properties:
            current_at:
              type: [string, "null"]
              format: date-time
              description: When the controller last had nothing newer.
            bytes: {type: integer}
            stale: {type: boolean}
            fault: {type: [string, "null"]}
          required: [current_at, bytes, stale, fault]
          description: Drover's copy of the controller's state. Null for the login node, and where there is none.
      required:
      - name
      - address
      - health
      - problem
      - cpu_percent
      - memory_used_mib
      - memory_total_mib
      - disk_used_mib
      - disk_total_mib
      - booted_at
      - read_at
      - state_copy
    NodeJob:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        user: {type: string}
        gpu_indices: {type: array, items: {type: integer}, description: 'The GPUs that it has, whole or in part.'}
      required: [id, name, user, gpu_indices]
    NodeInFull:
      type: object
      properties:
        name: {type: string}
        state: {type: string, description: 'Such as `Idle`, `Allocated`, `Mixed`, `DOWN`, `UNKNOWN`.'}
        flags:
          type: array
          items: {type: string}
          description: Such as `DRAIN`, `NOT_RESPONDING`, `RESERVED`.
        reservations: {type: array, items: {type: string}, description: Those that hold it now.}
        reason: {type: [string, "null"]}
        health:
          type: string
          enum: [Healthy, XID Error, Missing GPU, GPU Error, Node Fault, Rebooting, Unavailable, No data]
        problem: {type: [string, "null"]}
        incident:
          type: [object, "null"]
          properties:
            id: {type: integer}
            state: {type: string, enum: [repairing, asking, halted, attention, watching, resolved]}
            cause: {type: string}
          required: [id, state, cause]
          description: The one that is open.
        faults:
          type: array
          items: {$ref: '#/components/schemas/NodeFault'}
          description: What the worker's own checks have found, beyond the faults of its `devices`.
        own_checks:
          type: [object, "null"]
          properties:
            ran_at:
              type: [string, "null"]
              format: date-time
              description: Null until they have finished once since the boot.
            drain: {type: boolean, description: False once the worker has heard that repairs are off.}
            before_jobs: {type: boolean, description: False while its slurm.conf is older than the checks.}
            failed: {type: array, items: {type: string}, description: The checks that could not run.}
          required: [ran_at, drain, before_jobs, failed]
          description: Null where the worker has not reported any.
        gpus: {type: integer}
        gpus_allocated: {type: [integer, "null"], description: A MIG slice counts as one.}
        mig_slices: {type: [integer, "null"], description: How many Slurm schedules there.}
        simulated_gpus: {type: boolean}
        gpu_source: {type: [string, "null"], enum: [dcgm-exporter, nvidia-smi, null]}
        gpu_metrics: {$ref: '#/components/schemas/GpuMetrics'}
        cpu_percent: {type: [integer, "null"]}
        memory_used_mib: {type: [integer, "null"]}
        memory_total_mib: {type: [integer, "null"]}
        disk_used_mib: {type: [integer, "null"]}
        disk_total_mib: {type: [integer, "null"]}
        clock_offset_ms: {type: [integer, "null"]}
        booted_at: {type: [string, "null"], format: date-time}
        read_at: {type: [string, "null"], format: date-time}
        devices:
          type: array
          items:
            type: object
            properties:
              index: {type: integer}
              present: {type: boolean}
              bus: {type: [string, "null"]}
              uuid: {type: [string, "null"]}
              model: {type: [string, "null"]}
              fault: {type: [string, "null"]}
              health: {type: string, enum: [Healthy, XID Error, Missing GPU, GPU Error, No data]}
              problem: {type: [string, "null"]}
              metrics: {$ref: '#/components/schemas/GpuMetrics'}
            required: [index, present, bus, uuid, model, fault, health, problem, metrics]
        slices:
          type: array
          items:
            type: object
            properties:
              node: {type: string}
              gpu: {type: integer, description: The `index` of the GPU that it is part of.}
              profile: {type: string, description: 'Its type in Slurm, such as `1g.10gb`.'}
              gpu_instance: {type: integer}
              compute_instance: {type: integer}
              uuid: {type: [string, "null"]}
              slurm_index: {type: [integer, "null"], description: Null where Slurm has not been given this slice.}
              engine_activity: {type: [integer, "null"], description: In percent. Null without dcgm-exporter.}
              memory_used_mib: {type: [integer, "null"]}
              memory_total_mib: {type: [integer, "null"]}
              jobs: {type: array, items: {$ref: '#/components/schemas/NodeJob'}}
            required:
            - node
            - gpu
            - profile
            - gpu_instance
            - compute_instance
            - uuid
            - slurm_index
            - engine_activity
            - memory_used_mib
            - memory_total_mib
            - jobs
        jobs: {type: array, items: {$ref: '#/components/schemas/NodeJob'}}
        xids:
          type: array
          items:
            type: object
            properties:
              at: {type: [string, "null"], format: date-time}
              xid: {type: integer}
              gpu: {type: [integer, "null"]}
              bus: {type: string}
              severity: {type: string, enum: [application, warning, hardware]}
              meaning: {type: [string, "null"]}
              text: {type: string}
            required: [at, xid, gpu, bus, severity, meaning, text]
        snapshot: {$ref: '#/components/schemas/Snapshot'}
      required:
      - name
      - state
      - flags
      - reservations
      - reason
      - health
      - problem
      - incident
      - faults
      - own_checks
      - gpus
      - gpus_allocated
      - mig_slices
      - simulated_gpus
      - gpu_source
      - gpu_metrics
      - cpu_percent
      - memory_used_mib
      - memory_total_mib
      - disk_used_mib
      - disk_total_mib
      - clock_offset_ms
      - booted_at
      - read_at
      - devices
      - slices
      - jobs
      - xids
      - snapshot
    OperationInBrief:
      type: object
      properties:
        id: {type: integer}
        kind: {type: string}
        title: {type: string}
        cluster: {type: [string, "null"]}
        state: {type: string, enum: [queued, running, waiting, succeeded, failed, cancelled]}
        error:
          type: [string, "null"]
          description: The node, the step and the cause. It quotes output only to admins.
        advice: {type: [string, "null"], description: What to do about the error.}
        requested_by: {type: [string, "null"]}
        created_at: {type: [string, "null"], format: date-time}
        started_at: {type: [string, "null"], format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
      required:
      - id
      - kind
      - title
      - cluster
      - state
      - error
      - advice
      - requested_by
      - created_at
      - started_at
      - finished_at
    Incident:
      type: object
      properties:
        id: {type: integer}
        node: {type: string}
        kind: {type: string, enum: [gpu, hardware, check, silence, boot]}
        cause: {type: string}
        state: {type: string, enum: [repairing, asking, halted, attention, watching, resolved]}
        outcome: {type: [string, "null"], enum: [rebooted, replaced, recovered, removed, null]}
        note: {type: [string, "null"], description: 'What it waits for, or why Drover gave up.'}
        jobs: {type: array, items: {$ref: '#/components/schemas/HitJob'}, description: Those that it hit.}
        lost_gpu_hours: {type: number, description: So far. Work since a job's last checkpoint is left out.}
        simulated_gpus: {type: boolean}
        began_at: {type: [string, "null"], format: date-time, description: 'The fault, as nearly as is known.'}
        opened_at: {type: [string, "null"], format: date-time}
        drained_at: {type: [string, "null"], format: date-time}
        approved_at: {type: [string, "null"], format: date-time}
        resolved_at: {type: [string, "null"], format: date-time}
        project: {type: string}
        cluster: {type: string}
        evidence:
          type: [string, "null"]
          description: In the node's own words. Null unless the caller is an admin.
        steps:
          type: array
          items:
            type: object
            properties:
              at: {type: [string, "null"], format: date-time}
              text: {type: string}
              operation: {type: [integer, "null"]}
            required: [at, text, operation]
          description: Oldest first.
      required:
      - id
      - node
      - kind
      - cause
      - state
      - outcome
      - note
      - jobs
      - lost_gpu_hours
      - simulated_gpus
      - began_at
      - opened_at
      - drained_at
      - approved_at
      - resolved_at
      - project
      - cluster
      - evidence
      - steps
    RepairApproval:
      type: object
      properties:
        nodes: {type: array, items: {type: string}}
        power_cut:
          type: array
          items: {type: string}
          description: The silent ones among them, whose power is cut.
        left_out:
          type: array
          items: {type: string}
          description: Those that a person has taken out of service.
        jobs:
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              name: {type: string}
              user: {type: string}
              effect:
                type: string
                enum: [requeued, ended, left]
                description: One that may not be requeued ends with a silent worker. Otherwise it is left running.
            required: [id, name, user, effect]
          description: Those that the fault has hit.
      required: [nodes, power_cut, left_out, jobs]
    Partition:
      type: object
      properties:
        name: {type: string, maxLength: 40, pattern: '^[A-Za-z0-9][A-Za-z0-9._-]*$'}
        enabled: {type: boolean, default: true}
        state: {type: string, default: UP, enum: [UP, DOWN, DRAIN, INACTIVE]}
        max_time: {type: [string, number], description: 'Such as `90`, `30:00`, `2-12` or `UNLIMITED`.'}
        default_time: {type: [string, number]}
        nodes:
          type: [array, string]
          items: {type: string}
          description: Names, a hostlist, or ALL (the default), which includes workers that are added later.
        options: {type: string, description: Further Key=Value lines.}
        groups: {type: array, items: {type: string}, description: Who may use it; none for everybody.}
        default: {type: boolean, default: false}
      required: [name]
    SlurmPreview:
      type: object
      properties:
        diff:
          type: object
          additionalProperties: {type: string}
          description: For each part that differs, its lines marked with - and +.
        restarts: {type: array, items: {type: string, enum: [slurmctld, slurmd]}}
        effects: {type: array, items: {type: string}, description: Warnings come first.}
        may_end_jobs:
          type: boolean
          description: Under the new settings Slurm itself may end running jobs, beyond `jobs_ending`.
        times: {type: object, additionalProperties: {type: string}, description: Each time limit in words.}
        jobs_ending: {type: integer, description: Running jobs that Drover would end; 0 unless `when` is now.}
        leaving:
          type: object
          properties:
            partitions: {type: array, items: {type: string}}
            running_jobs: {type: integer}
            queued_jobs: {type: integer}
            jobs:
              type: array
              items:
                type: object
                properties:
                  id: {type: string}
                  name: {type: string}
                  user: {type: string}
                  partition: {type: string}
                required: [id, name, user, partition]
              description: The first 20 of the running ones.
          required: [partitions, running_jobs, queued_jobs, jobs]
          description: The partitions that go, and their jobs as of the last snapshot.
      required: [diff, restarts, effects, may_end_jobs, times, jobs_ending, leaving]
    SlurmVersion:
      type: object
      properties:
        version: {type: integer}
        base_version: {type: integer}
        summary: {type: string}
        author: {type: [string, "null"], description: Null for Drover itself.}
        state: {type: string, enum: [pending, applied, refused, rolled back, cancelled]}
        current: {type: boolean}
        note: {type: [string, "null"], description: 'Why it failed, or what could not be tried.'}
        created_at: {type: [string, "null"], format: date-time}
        applied_at: {type: [string, "null"], format: date-time}
        extra_conf: {type: string, description: 'Lines of slurm.conf, at most 32 KiB.'}
        worker_prolog: {type: string}
        worker_epilog: {type: string}
        controller_prolog: {type: string}
        controller_epilog: {type: string}
        partitions: {type: array, items: {$ref: '#/components/schemas/Partition'}}
        diff:
          type: object
          additionalProperties: {type: string}
          description: For each part that differs, its lines marked with - and +.
      required:
      - version
      - base_version
      - summary
      - author
      - state
      - current
      - note
      - created_at
      - applied_at
      - partitions
      - diff
    SlurmVersionInBrief:
      type: object
      properties:
        version: {type: integer}
        base_version: {type: integer}
        summary: {type: string}
        author: {type: [string, "null"], description: Null for Drover itself.}
        state: {type: string, enum: [pending, applied, refused, rolled back, cancelled]}
        current: {type: boolean}
        note: {type: [string, "null"], description: 'Why it failed, or what could not be tried.'}
        created_at: {type: [string, "null"], format: date-time}
        applied_at: {type: [string, "null"], format: date-time}
      required: [version, base_version, summary, author, state, current, note, created_at, applied_at]
    SlurmChangeOptions:
      type: object
      properties:
        base_version:
          type: integer
          description: The version that you read. With another in force the answer is 409.
        when:
          type: string
          default: drain
          enum: [drain, now]
          description: For the jobs of a partition that goes. `now` requeues or cancels running ones and moves queued ones to main.
        if_busy:
          type: string
          default: stop
          enum: [stop, beside, untried]
          description: For a new worker prolog or epilog, where no worker is idle to try it. `stop` rolls the change back, `beside` runs the script once on a worker that has jobs, and `untried` puts it in force as it is.
    VolumeAccess:
      type: object
      description: As chosen. A cluster's mounts have what was found.
      properties:
        writers:
          type: string
          enum: [members, group, root, unchosen]
          description: '`unchosen` for a volume that is older than the choice: its folder is as root has set it.'
        group: {type: [string, "null"], description: Null too for another project's group.}
        group_folders: {type: boolean}
      required: [writers, group, group_folders]
    VolumeHealth:
      type: object
      properties:
        state: {type: string, enum: [unchecked, healthy, unhealthy]}
        cause: {type: [string, "null"]}
        warning: {type: [string, "null"]}
        squashes_root: {type: [boolean, "null"]}
        checked_at: {type: [string, "null"], format: date-time}
        check_pending: {type: boolean}
        size_bytes: {type: [integer, "null"]}
        used_bytes: {type: [integer, "null"]}
      required: [state, cause, warning, squashes_root, checked_at, check_pending, size_bytes, used_bytes]
    VolumeMount:
      type: object
      properties: {project: {type: string}, cluster: {type: string}, mount_path: {type: string}}
      required: [project, cluster, mount_path]
    Volume:
      type: object
      description: Only operators get the fields from mount_type on.
      properties:
        name: {type: string}
        kind: {type: string, enum: [pfs, sfs, dataset]}
        site: {type: string}
        read_only: {type: boolean}
        access: {$ref: '#/components/schemas/VolumeAccess'}
        health: {$ref: '#/components/schemas/VolumeHealth'}
        mounts: {type: array, items: {$ref: '#/components/schemas/VolumeMount'}}
        mount_type: {type: [string, "null"]}
        source: {type: [string, "null"]}
        mount_options: {type: [string, "null"]}
        folder: {type: [string, "null"]}
        checked_on: {type: [string, "null"]}
        projects: {type: array, items: {type: string}}
        export_to: {type: array, items: {type: string}}
      required: [name, kind, site, read_only, access, health, mounts]
    VolumeRequest:
      type: object
      description: Only operators may send the fields from mount_type on.
      properties:
        name: {type: string, maxLength: 50}
        site: {type: string}
        kind: {type: string, enum: [pfs, sfs, dataset]}
        mount_type: {type: [string, "null"]}
        source: {type: [string, "null"]}
        mount_options: {type: [string, "null"]}
        projects: {type: array, items: {type: string}}
      required: [name, site, kind]
    VolumeDeleted: {type: object, properties: {files: {type: string}}, required: [files]}
    VolumeAccessRequest:
      type: object
      properties:
        writers:
          type: string
          enum: [members, group, root, unchosen]
          description: Who may add files to the common folder. `unchosen` only where it is that now.
        group: {type: string, maxLength: 50, description: 'Its name, where `writers` is `group`.'}
        group_folders: {type: boolean, description: 'Whether each group gets a folder. Left out, it stays as it is.'}
      required: [writers]
    VolumeChange:
      type: object
      properties:
        mount_type: {type: [string, "null"]}
        source: {type: [string, "null"]}
        mount_options: {type: [string, "null"]}
        projects: {type: array, items: {type: string}}
    VolumeFolder:
      type: object
      properties:
        path: {type: string}
        group: {type: [string, "null"], description: Whose folder it is; null for the common one.}
        writers:
          type: [string, "null"]
          description: 'By its owner and mode: `members`, `group`, `root` or `owner`.'
        writer_group: {type: [string, "null"]}
        set_by_hand: {type: boolean}
        fault: {type: [string, "null"]}
      required: [path, group, writers, writer_group, set_by_hand, fault]
    ClusterMount:
      type: object
      properties:
        name: {type: string}
        kind: {type: string, enum: [pfs, sfs, dataset]}
        mount_path: {type: string}
        read_only: {type: boolean}
        state: {type: string, enum: [mounted, mounting, unmounting, partial]}
        operation: {type: [integer, "null"]}
        holds_homes: {type: boolean}
        folders:
          type: array
          items: {$ref: '#/components/schemas/VolumeFolder'}
          description: Where members write, as the login node found them.
        folders_state:
          type: string
          enum: [none, unused, unread, applying, outdated, current]
          description: '`none` on a read-only mount, and `unused` until the cluster has a member or group.'
        folders_read_at: {type: [string, "null"], format: date-time}
        space:
          type: [object, "null"]
          properties:
            size_bytes: {type: integer}
            used_bytes: {type: integer}
            read_at: {type: [string, "null"], format: date-time}
          required: [size_bytes, used_bytes, read_at]
        fault: {type: [string, "null"], description: What the first node with a fault reports.}
        unmount_obstacle: {type: [string, "null"]}
      required:
      - name
      - kind
      - mount_path
      - read_only
      - state
      - operation
      - holds_homes
      - folders
      - folders_state
      - folders_read_at
      - space
      - fault
      - unmount_obstacle
    LiveMount:
      type: object
      properties:
        name: {type: string}
        mount_path: {type: string, maxLength: 200, description: Such as `/data`.}
        writable: {type: boolean, description: 'Mounts a local dataset read-write, to fill it.'}
      required: [name, mount_path]
    ChangePreview:
      type: object
      properties:
        id:
          type: string
          description: Sent back as `preview`, it binds the real call to this one. So does the whole object.
        title: {type: string}
        restarts: {type: array, items: {type: string}}
        effects: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
        added: {type: array, items: {type: string}, description: New workers.}
        vacated:
          type: array
          items: {type: string}
          description: The workers whose jobs it waits for or ends.
        jobs:
          type: array
          items:
            type: object
            properties: {id: {type: string}, name: {type: string}, user: {type: string}}
            required: [id, name, user]
          description: The running jobs in its way, oldest first.
        job_count: {type: integer}
        snapshot: {$ref: '#/components/schemas/Snapshot'}
      required: [id, title, restarts, effects, warnings, added, vacated, jobs, job_count, snapshot]
    Problem:
      type: object
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        request_id: {type: string, description: Finds the request in the console's log.}
        errors:
          type: array
          items:
            type: object
            properties:
              field: {type: string, description: 'Such as `volumes[0].mount_path`.'}
              message: {type: string}
            required: [field, message]
      required: [title, status, detail]
