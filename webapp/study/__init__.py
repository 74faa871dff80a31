"""What people do with searches: get answers, check their own work, run experiments and export."""
