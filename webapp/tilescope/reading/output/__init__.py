"""What a program printed, read by how its boards relate and not by its words."""
