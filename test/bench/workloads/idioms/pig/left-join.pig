v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
u = LOAD 'users' USING org.apache.hadoop.zebra.pig.TableLoader();
a = FILTER u BY age > 60;
j = JOIN v BY user_id LEFT, a BY user_id;
f = FILTER j BY a::name IS NULL;
z = FOREACH (GROUP f ALL) GENERATE COUNT_STAR(f);
DUMP z;
