-- Who may do what, and the record of what they did. Tokens are kept only as digests.

create table users (
    id bigint generated always as identity primary key,
    name text not null unique,
    password_hash text, -- null until the one-time link is used
    is_operator boolean not null default false,
    created_at timestamptz not null default now(),
    disabled_at timestamptz
);

create table password_links (
    token_digest text primary key,
    user_id bigint not null unique references users,
    expires_at timestamptz not null
);

create table sessions (
    id bigint generated always as identity primary key,
    token_digest text not null unique,
    user_id bigint not null references users,
    csrf_token text not null,
    notice text, -- shown once, on the next page
    expires_at timestamptz not null
);

create table api_tokens (
    id bigint generated always as identity primary key,
    token_digest text not null unique,
    user_id bigint not null references users,
    name text not null,
    created_at timestamptz not null default now(),
    expires_at timestamptz,
    last_used_at timestamptz
);

create table sign_in_failures (
    name_digest text not null, -- a digest, since people type passwords into the name field
    address text not null,
    at timestamptz not null
);
create index on sign_in_failures (name_digest, at);

create table projects (
    id bigint generated always as identity primary key,
    name text not null unique,
    created_at timestamptz not null default now()
);

-- Operators need no row: they may do everything in every project.
create table project_roles (
    project_id bigint not null references projects,
    user_id bigint not null references users,
    role text not null check (role in ('viewer', 'researcher', 'admin')),
    primary key (user_id, project_id)
);

create table audit_log (
    id bigint generated always as identity primary key,
    at timestamptz not null,
    project_id bigint references projects, -- null for the installation as a whole
    user_id bigint references users, -- null for Drover itself and for the command line
    actor text not null,
    action text not null,
    subject text not null,
    detail text,
    address text,
    request_id text
);
create index on audit_log (project_id, id);

-- The answers to submits that may be repeated.
create table submissions (
    user_id bigint not null references users,
    key text not null,
    request_digest text not null,
    sealed_answer text,
    created_at timestamptz not null,
    primary key (user_id, key)
);
create index on submissions (created_at);
