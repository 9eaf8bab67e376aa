t = LOAD 'events' USING org.apache.hadoop.zebra.pig.TableLoader();
g = GROUP t BY shop;
b = FOREACH g { o = ORDER t BY amount DESC; l = LIMIT o 3; GENERATE SUM(l.amount) AS best; };
r = FOREACH (GROUP b ALL) GENERATE COUNT_STAR(b), SUM(b.best);
DUMP r;
