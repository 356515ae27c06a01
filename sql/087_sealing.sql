-- The pair that is being replaced, for as long as a machine may know no other.
alter table console_key
    add old_public_key text,
    add sealed_old_private_key text;
