SELECT tags['channel'], count(*) FROM 'orders.parquet' GROUP BY 1 ORDER BY 1;
