"""What each page shows of a scene. Nothing here needs Streamlit, so notebooks draw them too."""
