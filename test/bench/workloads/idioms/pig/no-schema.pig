t = LOAD 'visits.tsv';
f = FILTER t BY $6 > 100000;
r = FOREACH (GROUP f BY $3) GENERATE group, COUNT(f);
DUMP r;
