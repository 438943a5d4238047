"""What only a server needs: queues, the upload store, compression and the pages' routes."""
