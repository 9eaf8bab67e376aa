v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
f = FILTER v BY ts >= 1700100000000L AND ts < 1700110000000L;
r = FOREACH (GROUP f BY device) GENERATE group, COUNT(f);
DUMP r;
