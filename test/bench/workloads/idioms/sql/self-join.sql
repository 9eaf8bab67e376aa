select count(*), sum(w.size) from 'visits.parquet' v join 'visits_sorted.parquet' w using(ts)
