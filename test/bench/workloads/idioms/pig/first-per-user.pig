v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
r = FOREACH (GROUP v BY user_id) { o = ORDER v BY ts; l = LIMIT o 1; GENERATE FLATTEN(l.size) AS s; };
z = FOREACH (GROUP r ALL) GENERATE COUNT_STAR(r), SUM(r.s);
DUMP z;
