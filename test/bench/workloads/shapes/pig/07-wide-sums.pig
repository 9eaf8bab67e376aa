t = LOAD 'wide' USING org.apache.hadoop.zebra.pig.TableLoader();
g = GROUP t BY c0;
r = FOREACH g GENERATE group, SUM(t.c1), SUM(t.c4), SUM(t.c7), SUM(t.c10), SUM(t.c13), SUM(t.c16), SUM(t.c19), SUM(t.c22), SUM(t.c25), SUM(t.c28), SUM(t.c31), SUM(t.c34), SUM(t.c37), SUM(t.c40), SUM(t.c43), SUM(t.c46), SUM(t.c49), SUM(t.c52), SUM(t.c55), SUM(t.c58);
DUMP r;
