v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
u = LOAD 'users' USING org.apache.hadoop.zebra.pig.TableLoader();
c = COGROUP v BY user_id, u BY user_id;
d = FOREACH c GENERATE COUNT(v) AS n, MAX(u.age) AS age;
e = FILTER d BY n > 15;
z = FOREACH (GROUP e ALL) GENERATE COUNT_STAR(e), SUM(e.age);
DUMP z;
