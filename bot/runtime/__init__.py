"""What a running process needs: the assembled app, health checks, metrics and logs."""
