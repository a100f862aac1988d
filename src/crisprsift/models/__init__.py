"""Storing and running trees and networks, and the data that is bundled."""
