v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
f = FILTER v BY user_id == 10000000700L;
DUMP f;
