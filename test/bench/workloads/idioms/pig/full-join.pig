v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
u = LOAD 'users' USING org.apache.hadoop.zebra.pig.TableLoader();
a = FOREACH (GROUP v BY user_id) GENERATE group AS k, COUNT(v) AS n;
j = JOIN a BY k FULL, u BY user_id;
z = FOREACH (GROUP j ALL) GENERATE COUNT_STAR(j), SUM(j.age);
DUMP z;
