v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
m = FOREACH (GROUP v ALL) GENERATE AVG(v.revenue) AS a;
f = FILTER v BY revenue > m.a;
z = FOREACH (GROUP f ALL) GENERATE COUNT_STAR(f);
DUMP z;
