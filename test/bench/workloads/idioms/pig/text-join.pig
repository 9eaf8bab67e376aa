v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
u = LOAD 'users' USING org.apache.hadoop.zebra.pig.TableLoader();
k = FOREACH (GROUP u BY name) GENERATE group AS name, COUNT(u) AS n;
j = JOIN v BY query, k BY name;
z = FOREACH (GROUP j ALL) GENERATE COUNT_STAR(j);
DUMP z;
