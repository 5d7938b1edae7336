-- Run on every connection, so that nothing depends on the database's defaults.
SET search_path = ninefold;
SET default_transaction_isolation = 'read committed';

-- Every other value flushes the log, and says what the operator wants of standbys.
SELECT set_config('synchronous_commit', 'on', false)
WHERE current_setting('synchronous_commit') = 'off';

-- A server that is paused loses its row locks before its lease, and one that vanishes loses the rest.
SET idle_in_transaction_session_timeout = '2s';
SET statement_timeout = '4s';
SET lock_timeout = 0;
SET idle_session_timeout = 0;
SET tcp_keepalives_idle = 5;
SET tcp_keepalives_interval = 2;
SET tcp_keepalives_count = 3;
SET tcp_user_timeout = '11s';

-- Every statement is meant to walk an index. A plan is made once, perhaps while the tables are tiny.
SET plan_cache_mode = force_generic_plan;
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET jit = off;
