v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
r = FOREACH (GROUP v BY user_id) GENERATE SIZE(BagToString(v.device, ',')) AS n;
z = FOREACH (GROUP r ALL) GENERATE COUNT_STAR(r), SUM(r.n);
DUMP z;
