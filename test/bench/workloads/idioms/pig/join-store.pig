v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
u = LOAD 'users' USING org.apache.hadoop.zebra.pig.TableLoader();
j = JOIN v BY user_id, u BY user_id;
p = FOREACH j GENERATE ts, name, revenue;
STORE p INTO 'joined' USING org.apache.hadoop.zebra.pig.TableStorer('$WITH');
