SELECT count(*), sum(revenue) FROM parquet.`$DATA/spark/visits` WHERE size > 100000;
