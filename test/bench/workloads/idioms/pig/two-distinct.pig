v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
r = FOREACH (GROUP v BY device) { a = DISTINCT v.user_id; b = DISTINCT v.country; GENERATE group, COUNT(a), COUNT(b), SUM(v.size); };
DUMP r;
