SELECT device, count(*) FROM visits_text WHERE status = 404 AND url RLIKE '/lo/' GROUP BY 1 ORDER BY 1;
