v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
r = FOREACH (GROUP v BY user_id) GENERATE COUNT(v) AS n, AVG(v.revenue) AS a, MIN(v.ts) AS t;
z = FOREACH (GROUP r ALL) GENERATE COUNT_STAR(r), MAX(r.n), MAX(r.a), MAX(r.t);
DUMP z;
