SELECT count(*), sum(best) FROM (SELECT list_sum(max(amount, 3)) AS best FROM 'events.parquet' GROUP BY shop);
