SELECT country, sum(item.count) FROM (SELECT buyer.country AS country, unnest(items) AS item FROM 'orders.parquet') GROUP BY 1 ORDER BY 1;
