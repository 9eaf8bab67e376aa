v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
o = ORDER v BY revenue DESC, ts;
l = LIMIT o 10;
DUMP l;
