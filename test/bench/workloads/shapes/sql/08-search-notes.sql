SELECT count(*), sum(length(body)) FROM 'notes.parquet' WHERE body LIKE '%wzz%';
