t = LOAD 'orders' USING org.apache.hadoop.zebra.pig.TableLoader();
g = GROUP t BY tags#'channel';
r = FOREACH g GENERATE group, COUNT_STAR(t);
DUMP r;
