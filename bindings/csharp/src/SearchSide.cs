namespace LibTensor;

/// <summary>Which of the places between equal elements a search gives.</summary>
public enum SearchSide
{
    /// <summary>The first.</summary>
    Left = 0,

    /// <summary>The last.</summary>
    Right = TSR_SIDE_RIGHT,
}
